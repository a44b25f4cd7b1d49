package dev.orrery.cluster;

import dev.orrery.cluster.internal.admin.AdminServer;
import dev.orrery.cluster.internal.node.ClusterNode;

/**
 * A node's probes, metrics and console, over HTTP. The {@link Launcher} opens it by itself. Any
 * thread that may block may call these methods.
 */
public interface AdminPort extends AutoCloseable {
  /**
   * Listens as {@code orrery.admin} says, until this or the node is closed.
   *
   * @throws com.typesafe.config.ConfigException if a setting is wrong
   * @throws IllegalStateException if the port is in use
   */
  static AdminPort open(Cluster cluster) {
    if (cluster instanceof ClusterNode joined) {
      return AdminServer.open(joined);
    }
    throw new IllegalArgumentException(
        "Only a cluster from Cluster.join has an admin port; a test cluster's member has none");
  }

  /** The port that it listens on. */
  int port();

  /** Stops listening. A second call does nothing. */
  @Override
  void close();
}
