package dev.orrery;

import com.typesafe.config.Config;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.settings.Sources;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs services, and reaches those of the whole cluster if it is part of one. Any thread may call
 * these methods, and only {@link #awaitTermination} and {@link #close} block.
 */
public interface Node extends AutoCloseable {
  /** Starts a lone node with the settings of {@code application.conf} and the system properties. */
  static Node start() {
    return start(Sources.load());
  }

  /**
   * Starts a lone node. What the settings leave out comes from {@code reference.conf}.
   *
   * @throws com.typesafe.config.ConfigException if a setting is unknown or impossible
   */
  static Node start(Config config) {
    return LocalNode.start(config, null);
  }

  /** As {@link #start(Config)}, on the application's own Vert.x, which closing leaves open. */
  static Node start(Config config, Vertx vertx) {
    return LocalNode.start(config, vertx);
  }

  /** The name that handles and log lines show: {@code orrery.node.name}. */
  String name();

  /** The settings that this node runs with, defaults included. */
  Config config();

  /** As {@link #spawn(Spec)} with {@link Spec#of}. */
  default <M> Handle<M> spawn(Class<M> protocol, Supplier<? extends Service<M>> factory) {
    return spawn(Spec.of(protocol, factory));
  }

  /**
   * Starts a service, whose handle works at once. What the factory throws is thrown here.
   *
   * @throws IllegalStateException if the name is taken on this node, or the node is closed
   */
  <M> Handle<M> spawn(Spec<M> spec);

  /**
   * Stops a service of this node after its current message, interrupting a task that is waiting.
   * What is left becomes dead letters. The stage completes when it has stopped.
   *
   * @throws IllegalArgumentException unless the handle is a service's, or a name held on this node
   */
  CompletionStage<Void> stop(Handle<?> handle);

  /**
   * The handle of whoever holds the name, on any node. While nobody does, messages wait within the
   * bounds under {@code orrery.node.names}.
   */
  <M> Handle<M> lookup(Key<M> key);

  /**
   * Opens a channel on this node, which {@link #lookup} finds from every node.
   *
   * @throws IllegalArgumentException if the capacity is below 1
   * @throws IllegalStateException if the name is taken on this node, or the node is closed
   */
  <M> Channel<M> channel(Key<M> key, int capacity);

  /** The topic of that name. */
  <M> Topic<M> topic(Key<M> key);

  /** The group of that name. */
  <M> Group<M> group(Key<M> key);

  /** The entities of that type, wherever they are hosted. */
  <M> Entities<M> entities(Key<M> type);

  /** What hosts singletons and entities here: the cluster, or on a lone node the node itself. */
  Host host();

  /**
   * Replaces the built-in encoding of a protocol. Every node that speaks it must do the same.
   *
   * @throws IllegalStateException if this node has already encoded or decoded the protocol
   */
  <M> void codec(Class<M> protocol, Codec<M> codec);

  /**
   * As {@link #codec}, for each class below the base that a protocol, field or reply declares. A
   * class's own codec comes first, then the family with the nearest base. The JDK's classes are in
   * no family, and of a sealed type only the variants are.
   *
   * @param codecs gives the codec of one class, such as {@link ProtobufCodec#of}; it may be asked
   *     more than once, and what it throws refuses that class
   * @throws IllegalStateException if this node has already encoded or decoded such a class
   */
  default <B> void codecs(Class<B> base, Function<Class<? extends B>, Codec<? extends B>> codecs) {
    throw new UnsupportedOperationException(getClass().getName() + " takes no family of codecs");
  }

  /**
   * Gives the listener each dead letter of this node, in order, on a virtual thread. What a
   * listener itself sends to a stopped or full service is only counted and logged.
   */
  Registration onDeadLetter(Consumer<? super DeadLetter> listener);

  /**
   * The Vert.x that serves this node's sockets. A lone node starts it on first use.
   *
   * @throws IllegalStateException if it was never started and the node is closed
   */
  Vertx vertx();

  /** Blocks until the node has closed. */
  void awaitTermination() throws InterruptedException;

  /**
   * Lets services finish what is queued, for at most {@code orrery.node.shutdown-timeout}, stops
   * them, and ends the node's threads. Called from a service or an event loop, it only begins this.
   */
  @Override
  void close();
}
