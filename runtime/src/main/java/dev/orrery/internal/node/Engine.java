package dev.orrery.internal.node;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Activity;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.WorkerPool;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.monitor.Monitor;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.timer.Timers;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A node's time and threads: real, manual for the test kit, or both supplied by a simulation. */
final class Engine {
  final Turns turns;
  final Post post;
  final Runners runners;
  private final @Nullable AtomicLong manualNanos;
  private final @Nullable WorkerPool pool;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile @Nullable Monitor monitor;

  private Engine(
      NodeId node,
      NodeSettings settings,
      @Nullable LongSupplier nanos,
      @Nullable AtomicLong manualNanos,
      @Nullable Executor simulation) {
    this.manualNanos = manualNanos;
    String prefix = prefix(node);
    turns = new Turns(new Activity(manualNanos != null));
    Timers timers =
        nanos == null
            ? new Timers(System::nanoTime, settings.tick(), settings.workers())
            : new Timers(nanos, settings.tick(), 1);
    Instant start =
        simulation == null ? Instant.now().truncatedTo(ChronoUnit.SECONDS) : Instant.EPOCH;
    InstantSource moved = () -> start.plusNanos(timers.now());
    Clock clock = nanos == null ? Clock.systemUTC() : moved.withZone(ZoneOffset.UTC);
    Executor callbacks = simulation == null ? Runners.virtualThreads(prefix + "stage") : simulation;
    post = new Post(node, settings, timers, clock, turns.activity(), callbacks);
    pool =
        simulation == null ? new WorkerPool(prefix + "worker-", settings.workers(), turns) : null;
    runners =
        new Runners(
            prefix, turns, pool != null ? pool : Runners.on(callbacks, turns, Turn.Kind.BRIEF));
  }

  static Engine real(NodeId node, NodeSettings settings) {
    return new Engine(node, settings, null, null, null);
  }

  static Engine manual(NodeId node, NodeSettings settings) {
    AtomicLong nanos = new AtomicLong();
    return new Engine(node, settings, nanos::get, nanos, null);
  }

  static Engine simulated(
      NodeId node, NodeSettings settings, LongSupplier nanos, Executor executor) {
    return new Engine(node, settings, nanos, null, executor);
  }

  static String prefix(NodeId node) {
    return "orrery-" + node + "-";
  }

  /** Starts the threads. Only the timer thread keeps the JVM alive, as only it cannot get stuck. */
  void start(Set<Resident<?>> backlogged) {
    if (pool == null) {
      return;
    }
    String prefix = prefix(post.node());
    pool.start();
    monitor = new Monitor(post, turns, pool, backlogged);
    threads.add(Thread.ofPlatform().name(prefix + "monitor").daemon().start(monitor));
    if (manualNanos == null) {
      threads.add(
          Thread.ofPlatform().name(prefix + "timer").daemon(false).start(post.timers()::run));
    }
  }

  boolean isSimulated() {
    return pool == null;
  }

  Set<Turn> stuck() {
    Monitor running = monitor;
    return running == null ? Set.of() : running.stuck();
  }

  /** Moves manual time to the next timer, but no further than the limit; returns how far. */
  long advance(long limitNanos) {
    if (manualNanos == null) {
      throw new IllegalStateException("Node " + post.node() + " is not on manual time");
    }
    Timers timers = post.timers();
    long step = Math.clamp(timers.nextDeadline() - timers.now(), 0, limitNanos);
    manualNanos.addAndGet(step);
    timers.fireDue();
    return step;
  }

  /** Tells the threads to end, once the timers are closed, and returns them. */
  List<Thread> stop() {
    List<Thread> all = new ArrayList<>(threads);
    if (pool != null) {
      pool.close();
      all.addAll(pool.threads());
    }
    all.addAll(runners.channelThreads());
    all.forEach(Thread::interrupt);
    return all;
  }
}
