package dev.orrery.internal.node;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.Channel;
import dev.orrery.Codec;
import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.Topic;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.channel.Channels;
import dev.orrery.internal.channel.LocalChannel;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.entity.Starter;
import dev.orrery.internal.group.Groups;
import dev.orrery.internal.group.Topics;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.EventLoopWatch;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.CallCounts;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Gone;
import dev.orrery.internal.message.Instruments;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.name.Routing;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.remote.NoNetwork;
import dev.orrery.internal.remote.Remoting;
import dev.orrery.internal.service.Keeper;
import dev.orrery.internal.service.Spawner;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.settings.Settings;
import dev.orrery.internal.timer.Timers;
import io.vertx.core.Vertx;
import java.time.Clock;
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
  private final Budget budget;
  private final DeadLetters deadLetters;
  private final Messaging messaging;
  private final Registry registry;
  private final Remoting remoting;
  private final Names names;
  private final Spawner spawner;
  private final Channels channels;
  private final Topics topics;
  private final Groups groups;
  private final NodeHost host;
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
    NodeSettings settings = NodeSettings.from(config);
    engine = engines.apply(settings);
    NodeId id = engine.node;
    Timers timers = engine.timers;
    Callbacks callbacks = engine.callbacks;
    UserCode userCode = engine.userCode;
    LogLimit logLimit = engine.logLimit;
    Runners runners = engine.runners;
    Instruments instruments = new Instruments();
    budget = new Budget(settings.bufferBytes());
    registry = new Registry(!engine.isSimulated());

    deadLetters =
        new DeadLetters(
            id,
            settings,
            engine.clock,
            timers,
            callbacks,
            instruments,
            userCode,
            budget.of(Budget.Use.DEAD_LETTERS),
            logLimit);
    messaging =
        new Messaging(
            this,
            id,
            settings.callTimeout(),
            timers,
            engine.turns.activity(),
            callbacks,
            deadLetters,
            instruments);
    remoting =
        new Remoting(
            config,
            messaging,
            timers,
            callbacks,
            deadLetters,
            logLimit,
            registry,
            network,
            this::resolve);

    Listings listings = new Listings(network, remoting::holderOf, remoting::replaced);
    Routing routing =
        new Routing(
            id,
            timers,
            callbacks,
            budget.of(Budget.Use.NAMES),
            settings.nameBuffer(),
            settings.nameWait());
    names = new Names(messaging, routing, listings);
    groups = new Groups(messaging, routing, listings, this::resolve);
    channels = new Channels(messaging, registry, names, runners, userCode, logLimit);
    spawner =
        new Spawner(
            messaging,
            settings,
            engine.clock,
            timers,
            callbacks,
            userCode,
            logLimit,
            registry,
            names,
            runners,
            engine.turns,
            engine.backlogged);
    topics =
        new Topics(id, instruments, deadLetters, listings, spawner, budget.of(Budget.Use.LINKS));
    Starter starter =
        new Starter(spawner, runners.acquire(Dispatcher.workers()), userCode, logLimit);
    host = new NodeHost(messaging, routing, registry, listings, names, starter);
    listings.keep(Listing.Kind.NAME, names);
    listings.keep(Listing.Kind.TOPIC, topics);
    listings.keep(Listing.Kind.GROUP, groups);

    inbound = remoting.inbound(listings);
    shutdown = new Shutdown(engine, registry, spawner, host, remoting, deadLetters);
    // Last, so that a refused setting leaves no thread behind.
    engine.start(shutdown::closeFailed);
  }

  public static LocalNode start(Config given, @Nullable Vertx vertx) {
    Config config = Settings.resolve(given);
    return new LocalNode(
        config, s -> Engine.on(Machine.real(), loneId(config), s), vertx, new NoNetwork());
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

  /** The node itself, or the one inside a test kit's. */
  public static LocalNode behind(Node node) {
    return (LocalNode) Target.of(node.lookup(Key.of("any", Object.class))).messaging().owner();
  }

  private <M> Handle<M> resolve(Address address, Class<M> protocol) {
    return switch (address) {
      case Address.Fixed fixed -> remoting.handle(fixed, protocol);
      case Address.Name(String name) -> names.lookup(name, protocol);
      case Address.Entity(String type, String id) -> host.handles(type, protocol).get(id);
      case Address.AnyMember(String group) -> groups.group(group, protocol);
      case Address.KeyedMember(String group, String key) ->
          groups.group(group, protocol).byKey(key);
    };
  }

  public NodeSettings settings() {
    return engine.settings;
  }

  public Clock clock() {
    return engine.clock;
  }

  public Timers timers() {
    return engine.timers;
  }

  public Turns turns() {
    return engine.turns;
  }

  public Registry registry() {
    return registry;
  }

  public Names names() {
    return names;
  }

  public Remoting remoting() {
    return remoting;
  }

  public DeadLetters deadLetters() {
    return deadLetters;
  }

  public CallCounts callCounts() {
    return messaging.callCounts();
  }

  public Instruments instruments() {
    return messaging.instruments();
  }

  public CodecTable codecTable() {
    return remoting.codecs().table();
  }

  public Budget budget() {
    return budget;
  }

  public LogLimit logLimit() {
    return engine.logLimit;
  }

  public Health health() {
    return engine.turns.health();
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
    engine.timers.fireDue();
  }

  public boolean isSimulated() {
    return engine.isSimulated();
  }

  /** On manual time: nothing is running or ready to. A task that waits is idle. */
  public boolean isIdle() {
    return engine.turns.activity().isIdle();
  }

  /** Moves manual time towards the next timer, fires what is due, and returns how far it moved. */
  public long advanceToNextTimer(long limitNanos) {
    return engine.advance(limitNanos);
  }

  @Override
  public String name() {
    return engine.node.name();
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public <M> Handle<M> spawn(Spec<M> spec) {
    return spawner.spawn(spec, Keeper.NONE);
  }

  @Override
  public CompletionStage<Void> stop(Handle<?> handle) {
    Target<?> target = Target.of(handle);
    Object holder =
        target.address() instanceof Address.Name(String name) ? names.holder(name) : target;
    if (holder instanceof Gone) {
      return CompletableFuture.completedStage(null);
    }
    if (holder instanceof Resident<?> resident && resident.messaging() == messaging) {
      resident.stop();
      return resident.whenStopped();
    }
    throw new IllegalArgumentException(
        handle + " is not a service of node " + name() + "; send it a message that stops it");
  }

  @Override
  public <M> Handle<M> lookup(Key<M> key) {
    return names.lookup(key.name(), key.protocol());
  }

  @Override
  public <M> Channel<M> channel(Key<M> key, int capacity) {
    LocalChannel<M> channel = channels.open(key, capacity);
    if (spawner.isClosing()) {
      channel.stop();
      throw closed();
    }
    return channel;
  }

  @Override
  public <M> Topic<M> topic(Key<M> key) {
    return topics.topic(key);
  }

  @Override
  public <M> Group<M> group(Key<M> key) {
    return groups.group(key.name(), key.protocol());
  }

  @Override
  public <M> Entities<M> entities(Key<M> type) {
    return host.handles(type.name(), type.protocol());
  }

  @Override
  public NodeHost host() {
    return host;
  }

  @Override
  public <M> void codec(Class<M> protocol, Codec<M> codec) {
    codecTable().register(protocol, codec);
  }

  @Override
  public <B> void codecs(Class<B> base, Function<Class<? extends B>, Codec<? extends B>> codecs) {
    codecTable().registerFamily(base, codecs);
  }

  @Override
  public Registration onDeadLetter(Consumer<? super DeadLetter> listener) {
    return deadLetters.listen(requireNonNull(listener, "listener"));
  }

  @Override
  public synchronized Vertx vertx() {
    if (vertx == null) {
      if (spawner.isClosing()) {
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
