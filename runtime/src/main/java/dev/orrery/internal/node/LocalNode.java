package dev.orrery.internal.node;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.Channel;
import dev.orrery.Codec;
import dev.orrery.DeadLetter;
import dev.orrery.Entities;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.Topic;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.channel.LocalChannel;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.EventLoopWatch;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Gone;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.remote.NoNetwork;
import dev.orrery.internal.service.Keeper;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.settings.Settings;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The node, and the ways to start one: alone, in a cluster, on manual time or in a simulation. */
public final class LocalNode implements Node {
  private final Config config;
  private final Engine engine;
  private final Parts parts;
  private final Inbound inbound;
  private final Shutdown shutdown;
  private final Set<Store> journals = new CopyOnWriteArraySet<>();
  private @Nullable Vertx vertx;

  private LocalNode(
      Config config,
      Function<NodeSettings, Engine> engines,
      @Nullable Vertx vertx,
      Network network) {
    this.config = config;
    this.vertx = vertx;
    engine = engines.apply(NodeSettings.from(config));
    parts = new Parts(this, config, engine, network);
    inbound = parts.remoting.inbound(parts.listings);
    shutdown = new Shutdown(parts, engine);
    // Last, so that a refused setting leaves no thread behind.
    engine.start(shutdown::closeFailed);
  }

  public static LocalNode start(Config given, @Nullable Vertx vertx) {
    Config config = Settings.resolve(given);
    return new LocalNode(
        config, s -> Engine.on(Machine.REAL, loneId(config), s), vertx, new NoNetwork());
  }

  /**
   * A member of a cluster, real or simulated. Closing leaves a given Vert.x open.
   *
   * @param config with its defaults
   */
  public static LocalNode clustered(
      Config config, NodeId id, Machine machine, @Nullable Vertx vertx, Network network) {
    return new LocalNode(config, s -> Engine.on(machine, id, s), vertx, network);
  }

  /** Real threads, and a clock that only {@link #advanceToNextTimer} moves. */
  public static LocalNode manual(Config given, Instant start) {
    Config config = Settings.resolve(given);
    return new LocalNode(
        config, s -> Engine.manual(loneId(config), s, start), null, new NoNetwork());
  }

  /** No threads: the executor runs the turns and stages, and {@link #runTimers} the timers. */
  public static LocalNode simulated(
      Config given, NodeId id, LongSupplier nanoClock, Executor executor, Network network) {
    Machine machine = new SteppedMachine(nanoClock, executor, new Random(0));
    return clustered(Settings.resolve(given), id, machine, null, network);
  }

  private static NodeId loneId(Config config) {
    String name = config.getString("orrery.node.name");
    return new NodeId(name.isEmpty() ? "local" : name, ThreadLocalRandom.current().nextLong());
  }

  public Parts parts() {
    return parts;
  }

  public Budget budget() {
    return parts.post.budget();
  }

  public LogLimit logLimit() {
    return parts.post.logLimit();
  }

  public Health health() {
    return parts.post.health();
  }

  /** The journals that this node's services use. */
  public Set<Store> journals() {
    return journals;
  }

  public Inbound inbound() {
    return inbound;
  }

  /** The turns that the monitor finds stuck now. */
  public Set<Turn> stuck() {
    return engine.stuck();
  }

  /** Adds a step of closing that runs first, while services still work. It may block. */
  public void beforeClose(Runnable step) {
    shutdown.before.add(step);
  }

  /** Adds a step of closing that runs after the services have stopped. It may block. */
  public void whenClosed(Runnable step) {
    shutdown.after.add(step);
  }

  public void runTimers() {
    parts.post.timers().fireDue();
  }

  public boolean isSimulated() {
    return engine.isSimulated();
  }

  /** On manual time: nothing is running or ready to. A task that waits is idle. */
  public boolean isIdle() {
    return parts.turns.activity().isIdle();
  }

  /** Moves manual time towards the next timer, fires what is due, and returns how far it moved. */
  public long advanceToNextTimer(long limitNanos) {
    return engine.advance(limitNanos);
  }

  @Override
  public String name() {
    return parts.post.node().name();
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public <M> Handle<M> spawn(Spec<M> spec) {
    return parts.spawner.spawn(spec, Keeper.NONE);
  }

  @Override
  public CompletionStage<Void> stop(Handle<?> handle) {
    Target<?> target = Target.of(handle);
    Object holder =
        target.address() instanceof Address.Name(String name) ? parts.names.holder(name) : target;
    if (holder instanceof Gone) {
      return CompletableFuture.completedStage(null);
    }
    if (holder instanceof Resident<?> resident && resident.post() == parts.post) {
      resident.stop();
      return resident.whenStopped();
    }
    throw new IllegalArgumentException(
        handle + " is not a service of node " + name() + "; send it a message that stops it");
  }

  @Override
  public <M> Handle<M> lookup(Key<M> key) {
    return parts.names.lookup(key.name(), key.protocol());
  }

  @Override
  public <M> Channel<M> channel(Key<M> key, int capacity) {
    LocalChannel<M> channel =
        LocalChannel.open(parts.post, key, capacity, parts.registry, parts.names, engine.runners);
    if (parts.spawner.isClosing()) {
      channel.stop();
      throw closed();
    }
    return channel;
  }

  @Override
  public <M> Topic<M> topic(Key<M> key) {
    return parts.topics.topic(key);
  }

  @Override
  public <M> Group<M> group(Key<M> key) {
    return parts.groups.group(key.name(), key.protocol());
  }

  @Override
  public <M> Entities<M> entities(Key<M> type) {
    return parts.placing.handles(type.name(), type.protocol());
  }

  @Override
  public NodeHost host() {
    return parts.placing;
  }

  @Override
  public <M> void codec(Class<M> protocol, Codec<M> codec) {
    parts.remoting.codecs().table().register(protocol, codec);
  }

  @Override
  public <B> void codecs(Class<B> base, Function<Class<? extends B>, Codec<? extends B>> codecs) {
    parts.remoting.codecs().table().registerFamily(base, codecs);
  }

  @Override
  public Registration onDeadLetter(Consumer<? super DeadLetter> listener) {
    return parts.post.deadLetters().listen(requireNonNull(listener, "listener"));
  }

  @Override
  public synchronized Vertx vertx() {
    if (vertx == null) {
      if (parts.spawner.isClosing()) {
        throw closed();
      }
      Vertx own = Vertx.vertx();
      EventLoopWatch.start(own, "the node's Vert.x", health());
      whenClosed(() -> own.close().await());
      vertx = own;
    }
    return vertx;
  }

  @Override
  public void awaitTermination() throws InterruptedException {
    shutdown.await();
  }

  @Override
  public void close() {
    shutdown.close();
  }

  @Override
  public String toString() {
    return name();
  }

  private IllegalStateException closed() {
    return new IllegalStateException("Node " + name() + " is closed");
  }
}
