package dev.orrery.cluster;

import com.typesafe.config.Config;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.admin.Monitoring;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.internal.settings.Sources;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * A node's membership of a cluster. Any thread may call these methods; {@code join} and {@link
 * #close} block.
 */
public interface Cluster extends Host, AutoCloseable {
  /**
   * As {@link #join(Config)} with the process's settings: system properties, environment variables,
   * the launcher's file and application.conf.
   */
  static Cluster join() {
    return join(Sources.load());
  }

  /**
   * Starts a node and joins it as {@code orrery.cluster} says. When this returns, the members that
   * were there before are up and their names are known. A failure leaves no thread behind.
   *
   * @throws com.typesafe.config.ConfigException if a setting, or a file that it names, is wrong
   * @throws IllegalStateException if a port is in use, or no seed or member answers in time
   */
  static Cluster join(Config config) {
    return join(config, new VertxOptions());
  }

  /**
   * As {@link #join(Config)}, with a copy of these options for {@link Node#vertx}. The event bus
   * takes its host, port and timeouts from {@code orrery.cluster}, and its TLS if that is set
   * there.
   */
  static Cluster join(Config config, VertxOptions options) {
    return ClusterNode.join(config, options);
  }

  /**
   * As {@link #join(Config)}, with the application's own Vert.x as {@link Node#vertx}: gates and
   * services' event loops run on it, and closing leaves it open. The links keep a bus and a loop of
   * their own, so nothing that blocks the application's loops holds them up.
   */
  static Cluster join(Config config, Vertx vertx) {
    return ClusterNode.join(config, vertx);
  }

  /**
   * As {@link #join(Config)}, with the application's own PostgreSQL or SQLite as the arbiter, in
   * place of {@code orrery.cluster.arbiter}. It should be a pool, and be closed after the cluster.
   */
  static Cluster join(Config config, DataSource arbiter) {
    return ClusterNode.join(config, new VertxOptions(), arbiter);
  }

  /** The node in this process. Closing it leaves the cluster too. */
  @Override
  Node node();

  /** This node, as the others see it. */
  Member self();

  /** This node and the members that it has a link to, by name. Empty once it has left. */
  List<Member> members();

  /**
   * Gives the listener an {@code UP} for each of {@link #members}, then every change, in order, on
   * a virtual thread. What it throws is logged.
   */
  Registration onMemberEvent(Consumer<? super MemberEvent> listener);

  /** Why this node should get no traffic from outside, if there is a reason: a readiness probe. */
  default Optional<String> whyNotReady() {
    return whyNotAlive();
  }

  /** Why this node has failed, if it has, which only a new process mends: a liveness probe. */
  default Optional<String> whyNotAlive() {
    return Optional.empty();
  }

  /**
   * Makes this node unready, and hands over its singletons and entities. Its other services and its
   * links run on until {@link #close}. It cannot be undone, and may be called again.
   */
  default CompletionStage<Void> drain() {
    throw new UnsupportedOperationException(getClass().getName() + " cannot drain");
  }

  /**
   * The node's metrics, for the application's own registry. Those of the JVM are not among them.
   *
   * @throws UnsupportedOperationException for a member of a test cluster
   */
  default MeterBinder metrics() {
    if (this instanceof ClusterNode joined) {
      return Monitoring.of(joined)::mirrorIn;
    }
    throw new UnsupportedOperationException("Only a cluster from Cluster.join has metrics");
  }

  @Override
  default <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting) {
    return node().host().singleton(key, spec, hosting);
  }

  @Override
  default <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting) {
    return node().host().entities(type, specs, hosting);
  }

  /**
   * Leaves: hands over singletons and entities, closes the node, delivers what it sent, and says
   * goodbye, so that no member waits for a timeout. Called from a service or an event loop, it only
   * begins this.
   */
  @Override
  void close();
}
