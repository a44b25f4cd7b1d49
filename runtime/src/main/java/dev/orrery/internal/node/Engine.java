package dev.orrery.internal.node;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Activity;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.SimulatedMachine;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.dispatch.WorkerPool;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.monitor.Monitor;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.timer.Timers;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node's time and threads: real, manual for the test kit, or both supplied by a simulation. */
final class Engine {
  final Machine machine;
  final Turns turns;
  final NodeId node;
  final NodeSettings settings;
  final Timers timers;
  final Clock clock;
  final UserCode userCode = new UserCode();
  final Callbacks callbacks;
  final LogLimit logLimit;
  final Runners runners;

  /** Mailboxes that a writer found filling up, for the monitor. */
  final Set<Resident<?>> backlogged = ConcurrentHashMap.newKeySet();

  private final @Nullable AtomicLong manualNanos;
  private final @Nullable WorkerPool pool;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile @Nullable Monitor monitor;

  /** The clock is made from the timers, which manual time moves. */
  private Engine(
      NodeId node,
      NodeSettings settings,
      Machine machine,
      @Nullable AtomicLong manualNanos,
      Function<Timers, Clock> clock) {
    this.node = node;
    this.settings = settings;
    this.machine = machine;
    this.manualNanos = manualNanos;
    String prefix = prefix(node);
    boolean simulated = machine instanceof SimulatedMachine;
    turns = new Turns(new Activity(manualNanos != null, machine));
    timers =
        manualNanos == null && !simulated
            ? Timers.real(machine::nanoTime, settings.tick(), settings.workers())
            : Timers.exact(
                manualNanos == null ? machine::nanoTime : manualNanos::get, settings.tick());
    this.clock = clock.apply(timers);
    callbacks = new Callbacks(prefix + "stage", turns.activity(), turns.health(), userCode);
    logLimit = new LogLimit(timers::now);
    pool = simulated ? null : new WorkerPool(prefix + "worker-", settings.workers(), turns);
    runners = new Runners(prefix, turns, pool, callbacks);
  }

  static Engine on(Machine machine, NodeId node, NodeSettings settings) {
    return new Engine(node, settings, machine, null, timers -> machine.clock());
  }

  static Engine manual(NodeId node, NodeSettings settings, Instant start) {
    return new Engine(
        node,
        settings,
        Machine.real(),
        new AtomicLong(),
        timers -> ((InstantSource) () -> start.plusNanos(timers.now())).withZone(ZoneOffset.UTC));
  }

  static String prefix(NodeId node) {
    return "orrery-" + node + "-";
  }

  /** Starts the threads. Only the timer thread keeps the JVM alive, as only it cannot get stuck. */
  void start(Runnable stopFailedNode) {
    if (pool == null) {
      timers.runOn(((SimulatedMachine) machine)::schedule);
      return;
    }
    String prefix = prefix(node);
    pool.start();
    monitor = new Monitor(node, settings, turns, runners, pool, backlogged, stopFailedNode);
    threads.add(Thread.ofPlatform().name(prefix + "monitor").daemon().start(monitor));
    if (manualNanos == null) {
      threads.add(Thread.ofPlatform().name(prefix + "timer").daemon(false).start(this::runTimers));
    }
  }

  private void runTimers() {
    while (true) {
      try {
        timers.run();
        return;
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      } catch (Throwable e) {
        turns.health().fail(e);
      }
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
      throw new IllegalStateException("Node " + node + " is not on manual time");
    }
    long step = Math.clamp(timers.nextDeadline() - timers.now(), 0, limitNanos);
    manualNanos.addAndGet(step);
    timers.fireDue();
    return step;
  }

  /** Tells the threads to end, once the timers are closed, and returns them. */
  List<Thread> stop() {
    if (pool == null) {
      return List.of();
    }
    pool.close();
    List<Thread> all = new ArrayList<>(threads);
    all.addAll(pool.threads());
    all.addAll(runners.channelThreads());
    all.forEach(Thread::interrupt);
    return all;
  }
}
