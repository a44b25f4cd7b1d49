package dev.orrery.testkit;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.Channel;
import dev.orrery.Codec;
import dev.orrery.DeadLetter;
import dev.orrery.Entities;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Terminated;
import dev.orrery.Topic;
import dev.orrery.durable.Journal;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.remote.Loopback;
import dev.orrery.internal.settings.Settings;
import dev.orrery.internal.settings.Sources;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A node whose clock moves only in {@link #advance}. Services run on their real dispatchers;
 * timers, sleeps, back-offs and call timeouts wait for the test. It hosts singletons and entities
 * itself, as a lone node does.
 *
 * <p>{@link #advance}, {@link #awaitIdle} and {@link #deadLetters} block, and are for the test's
 * own thread. Any thread may call the rest.
 */
public final class TestNode implements Node, Host {
  private static final int YIELDS_BEFORE_PARKING = 100;
  private static final long PARK_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

  private final LocalNode node;
  private final Duration patience;
  private final boolean encoding;
  private final ScratchJournal journal;
  private final Queue<DeadLetter> deadLetters = new ConcurrentLinkedQueue<>();

  private TestNode(Config config, Instant start, boolean encoding, ScratchJournal journal) {
    this.encoding = encoding;
    this.journal = journal;
    patience = Settings.positive(Settings.resolve(config), "orrery.testkit.patience");
    node = LocalNode.manual(config, start);
    node.onDeadLetter(deadLetters::add);
    if (encoding) {
      Loopback.install(node.remoting());
    }
  }

  /** The options of a test node. For one thread. */
  public static final class Builder {
    private @Nullable Config config;
    private @Nullable Instant start;
    private boolean encoding;

    private Builder() {}

    /** Settings over the defaults, in place of {@code application.conf} and the properties. */
    public Builder config(Config settings) {
      config = requireNonNull(settings, "settings");
      return this;
    }

    /** What the clock reads at first, in place of the present second. */
    public Builder startAt(Instant instant) {
      start = requireNonNull(instant, "instant");
      return this;
    }

    /**
     * Has every message and answer encoded and decoded, as between nodes. One that cannot travel
     * becomes a dead letter and fails its call. The messages of timers, pipes and watches never
     * leave their service, and are left alone.
     */
    public Builder encodeMessages() {
      encoding = true;
      return this;
    }

    /**
     * Starts the node.
     *
     * @throws com.typesafe.config.ConfigException if a setting is unknown or has a wrong value
     */
    public TestNode start() {
      Config settings = config != null ? config : Sources.load();
      Instant first = start != null ? start : Instant.now().truncatedTo(ChronoUnit.SECONDS);
      return new TestNode(settings, first, encoding, new ScratchJournal(settings));
    }
  }

  /** For a node with options. */
  public static Builder builder() {
    return new Builder();
  }

  /** As {@link #start(Config)}, with {@code application.conf} and the system properties. */
  public static TestNode start() {
    return builder().start();
  }

  /**
   * Starts a node with these settings over the defaults.
   *
   * @throws com.typesafe.config.ConfigException if a setting is unknown or has a wrong value
   */
  public static TestNode start(Config config) {
    return builder().config(config).start();
  }

  /** The clock that its services see. */
  public Clock clock() {
    return node.clock();
  }

  /**
   * A journal on a temporary SQLite file, which outlives a {@link #restart} and is deleted by
   * {@link #close}. It is opened on first use.
   *
   * @throws IllegalStateException if {@code org.xerial:sqlite-jdbc} is not on the class path
   */
  public Journal journal() {
    return journal.get();
  }

  /**
   * Closes this node and starts an empty one, with the same options and what its {@link #journal}
   * has stored. The caller closes that one.
   *
   * @param downtime how much later the new node's clock begins
   * @throws IllegalStateException if this node was closed or restarted before
   */
  public TestNode restart(Duration downtime) {
    requireForward(downtime);
    node.close();
    return new TestNode(config(), clock().instant().plus(downtime), encoding, journal.handOver());
  }

  private static void requireForward(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("The clock cannot go back: " + duration);
    }
  }

  /**
   * Moves the clock, stopping at each timer that falls due and letting the node become idle before
   * and after. So a timer that a handler starts on the way fires too, if it is due in time.
   *
   * @throws IllegalArgumentException if the duration is negative
   * @throws AssertionError as {@link #awaitIdle()}
   */
  public void advance(Duration duration) {
    requireForward(duration);
    awaitIdle();
    long leftNanos = duration.toNanos();
    while (leftNanos > 0) {
      leftNanos -= node.advanceToNextTimer(leftNanos);
      awaitIdle();
    }
  }

  /**
   * Waits until nothing more can happen without the test: every message is handled or is behind a
   * task that waits in {@code sleep}, {@code call} or {@code await}. Sockets and the application's
   * own threads are not seen.
   *
   * @throws AssertionError if the node is still busy after {@code orrery.testkit.patience}
   */
  @SuppressWarnings("ThreadPriorityCheck") // The services may need this very core.
  public void awaitIdle() {
    long start = System.nanoTime();
    for (long looks = 0; !node.isIdle(); looks++) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new AssertionError(
            ("Node %s is still busy after %d ms (orrery.testkit.patience): a handler is blocked,"
                    + " or services keep each other working.")
                .formatted(name(), patience.toMillis()));
      }
      if (looks < YIELDS_BEFORE_PARKING) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(PARK_NANOS);
      }
    }
  }

  /**
   * Starts a probe.
   *
   * @throws IllegalStateException if the node is closed
   */
  public <M> Probe<M> probe(Class<M> protocol) {
    BlockingQueue<M> received = new LinkedBlockingQueue<>();
    return probe(keeping(protocol, received), received);
  }

  /**
   * Starts a probe that holds a name, in place of the service that others look up.
   *
   * @throws IllegalStateException if the name is taken, or the node is closed
   */
  public <M> Probe<M> probe(Key<M> key) {
    BlockingQueue<M> received = new LinkedBlockingQueue<>();
    return probe(keeping(key.protocol(), received).named(key), received);
  }

  private <M> Probe<M> probe(Spec<M> spec, BlockingQueue<M> received) {
    return new Probe<>(this, node.spawn(spec), received, patience);
  }

  private static <M> Spec<M> keeping(Class<M> protocol, Queue<M> received) {
    return Spec.of(protocol, () -> (context, message) -> received.add(message));
  }

  /**
   * Starts a probe that watches the handle, as {@link ServiceContext#watch} does.
   *
   * @throws IllegalStateException if the node is closed
   */
  public Probe<Terminated> watch(Handle<?> handle) {
    BlockingQueue<Terminated> received = new LinkedBlockingQueue<>();
    Service<Terminated> watcher =
        new Service<>() {
          @Override
          public void onStart(ServiceContext<Terminated> context) {
            context.watch(handle, terminated -> terminated);
          }

          @Override
          public void receive(ServiceContext<Terminated> context, Terminated terminated) {
            received.add(terminated);
          }
        };
    return probe(Spec.of(Terminated.class, () -> watcher), received);
  }

  /**
   * Waits until the node is idle, and gives all its dead letters so far, oldest first.
   *
   * @throws AssertionError as {@link #awaitIdle()}
   */
  public List<DeadLetter> deadLetters() {
    awaitIdle();
    return List.copyOf(deadLetters);
  }

  @Override
  public String name() {
    return node.name();
  }

  @Override
  public Config config() {
    return node.config();
  }

  @Override
  public <M> Handle<M> spawn(Spec<M> spec) {
    return node.spawn(spec);
  }

  @Override
  public CompletionStage<Void> stop(Handle<?> handle) {
    return node.stop(handle);
  }

  @Override
  public <M> Handle<M> lookup(Key<M> key) {
    return node.lookup(key);
  }

  @Override
  public <M> Channel<M> channel(Key<M> key, int capacity) {
    return node.channel(key, capacity);
  }

  @Override
  public <M> Topic<M> topic(Key<M> key) {
    return node.topic(key);
  }

  @Override
  public <M> Group<M> group(Key<M> key) {
    return node.group(key);
  }

  @Override
  public <M> Entities<M> entities(Key<M> type) {
    return node.entities(type);
  }

  @Override
  public <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting) {
    return host().entities(type, specs, hosting);
  }

  @Override
  public <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting) {
    return host().singleton(key, spec, hosting);
  }

  @Override
  public Node node() {
    return node;
  }

  @Override
  public Host host() {
    return node.host();
  }

  @Override
  public <M> void codec(Class<M> protocol, Codec<M> codec) {
    node.codec(protocol, codec);
  }

  @Override
  public <B> void codecs(Class<B> base, Function<Class<? extends B>, Codec<? extends B>> codecs) {
    node.codecs(base, codecs);
  }

  @Override
  public Registration onDeadLetter(Consumer<? super DeadLetter> listener) {
    return node.onDeadLetter(listener);
  }

  @Override
  public Vertx vertx() {
    return node.vertx();
  }

  @Override
  public void awaitTermination() throws InterruptedException {
    node.awaitTermination();
  }

  @Override
  public void close() {
    node.close();
    journal.close();
  }
}
