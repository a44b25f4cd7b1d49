package dev.orrery.internal.node;

import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.remote.Remoting;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import dev.orrery.internal.service.Spawner;
import dev.orrery.internal.timer.Timers;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a node, once, on a thread of its own. Manual time does not hold up its deadlines. */
final class Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Node");
  private static final long POLL_NANOS = 1_000_000;

  /** How long idle threads and dead-letter listeners get at the very end. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  final List<Runnable> before = new CopyOnWriteArrayList<>();
  final List<Runnable> after = new CopyOnWriteArrayList<>();
  private final List<Runnable> steps =
      List.of(
          () -> before.forEach(this::runStep),
          this::drain,
          this::stopServices,
          () -> after.forEach(this::runStep),
          this::stopThreads);
  private final Engine engine;
  private final Registry registry;
  private final Spawner spawner;
  private final NodeHost host;
  private final Remoting remoting;
  private final DeadLetters deadLetters;
  private boolean begun;
  private boolean callsFailed;
  private volatile boolean failed;

  /** Completes with the thread that did the closing. */
  private final CompletableFuture<Thread> closed = new CompletableFuture<>();

  private volatile @Nullable Thread closer;

  Shutdown(
      Engine engine,
      Registry registry,
      Spawner spawner,
      NodeHost host,
      Remoting remoting,
      DeadLetters deadLetters) {
    this.registry = registry;
    this.spawner = spawner;
    this.host = host;
    this.remoting = remoting;
    this.deadLetters = deadLetters;
    this.engine = engine;
  }

  void close() {
    begin();
    if (Turn.current() == null
        && !Context.isOnEventLoopThread()
        && closer != Thread.currentThread()) {
      try {
        await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * For the monitor, again and again while the node has failed: the calls fail now, and the node
   * closes without waiting for its services.
   */
  void closeFailed() {
    failed = true;
    begin();
    if (!callsFailed) {
      engine.timers.close();
      remoting.close();
      LOG.error("Node {} cannot go on, and stops", engine.node, engine.turns.health().failure());
      callsFailed = true;
    }
  }

  private synchronized void begin() {
    if (!begun) {
      engine.machine.startPlatform(Engine.prefix(engine.node) + "close", false, this::run);
      begun = true;
    }
  }

  void await() throws InterruptedException {
    if (engine.isSimulated()) {
      engine.machine.await(closed, "node " + engine.node + " to close", Machine.FOREVER);
      return;
    }
    try {
      closed.get().join();
    } catch (ExecutionException e) {
      throw new AssertionError("Closing ends only with its thread", e);
    }
  }

  private void run() {
    closer = Thread.currentThread();
    try {
      closeInOrder();
    } finally {
      closed.complete(Thread.currentThread());
    }
  }

  /** A full heap holds up a step, and skips none. */
  private void closeInOrder() {
    for (int next = 0; next < steps.size(); ) {
      try {
        runStep(steps.get(next));
        next++;
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      }
    }
  }

  private void drain() {
    remoting.refuseMessages();
    if (!awaitUntil(engine.settings.shutdownTimeout(), () -> failed || isDrained())) {
      LOG.warn(
          "Node {} stops services that are still busy; see orrery.node.shutdown-timeout",
          engine.node);
    }
  }

  private void stopServices() {
    stopAll();
    BooleanSupplier gone = () -> residents().findAny().isEmpty() && !host.isStarting();
    if (!awaitUntil(failed ? GRACE : engine.settings.shutdownTimeout(), gone)) {
      residents().forEach(this::abandon);
    }
    engine.timers.close();
  }

  private void stopThreads() {
    remoting.close();
    deadLetters.close();
    List<Thread> threads = engine.stop();
    awaitUntil(
        GRACE,
        () ->
            !engine.callbacks.isDelivering()
                && deadLetters.isIdle()
                && threads.stream().noneMatch(Thread::isAlive));
  }

  /**
   * A message may move from a service not yet looked at to one already passed, so this looks twice,
   * and wants none taken in between.
   */
  private boolean isDrained() {
    if (engine.turns.activity().isCounting()) {
      // On manual time, what sleeps would never wake.
      return engine.turns.activity().isIdle();
    }
    long taken = takenByAll();
    return !engine.callbacks.isDelivering()
        && !host.isStarting()
        && residents().noneMatch(Resident::isBusy)
        && !host.isStarting()
        && taken == takenByAll();
  }

  private long takenByAll() {
    return residents().mapToLong(resident -> resident.taken() + (1L << Integer.SIZE)).sum();
  }

  private void stopAll() {
    spawner.beginClosing();
    host.close();
    residents()
        .filter(r -> !(r instanceof Cell<?> cell) || new ServiceView(cell).parent() == null)
        .forEach(Resident::stop);
  }

  private void abandon(Resident<?> resident) {
    engine.logLimit.error(LOG, "{} did not stop in time, and is left behind", resident.label());
    resident.stop();
    resident.abandon();
  }

  private Stream<Resident<?>> residents() {
    return registry.residents(0);
  }

  private void runStep(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError e) {
      LOG.error("A step of closing node {} failed", engine.node, e);
    }
  }

  private boolean awaitUntil(Duration limit, BooleanSupplier condition) {
    long start = engine.machine.nanoTime();
    while (!condition.getAsBoolean()) {
      if (engine.machine.nanoTime() - start > Timers.nanos(limit)) {
        return false;
      }
      engine.machine.park("its services to finish", POLL_NANOS);
    }
    return true;
  }
}
