package dev.orrery.cluster;

import com.typesafe.config.Config;
import dev.orrery.Node;

/** What the {@link Launcher} gives an application. Any thread may call these methods. */
public interface Launch {
  /** The cluster, already joined. */
  Cluster cluster();

  /** The node in this process. Closing it ends the process. */
  Node node();

  /** All the settings, the application's own among them. */
  Config config();

  /**
   * Whether the node has been told to stop or drain. A server should then ask its clients to
   * reconnect, as HTTP's {@code Connection: close} does.
   */
  boolean isStopping();

  /**
   * Adds a step of stopping, such as closing a server once its requests have finished. Steps run
   * last first, after {@code orrery.launcher.unready-delay} and while services and links still
   * work. A step may block; what it throws is logged.
   */
  void onStop(AutoCloseable step);

  /**
   * Adds a step that runs once all services have stopped and the node has left, such as closing the
   * journal or a pool that they used. In all else it is like those of {@link #onStop}.
   */
  void afterStop(AutoCloseable step);
}
