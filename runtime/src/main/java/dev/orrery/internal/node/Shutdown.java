package dev.orrery.internal.node;

import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import dev.orrery.internal.timer.Timers;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Closes a node, once, on a thread of its own. Its deadlines are in real time. */
final class Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Node");
  private static final long POLL_NANOS = 1_000_000;

  /** How long idle threads and dead-letter listeners get at the very end. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  final List<Runnable> before = new CopyOnWriteArrayList<>();
  final List<Runnable> after = new CopyOnWriteArrayList<>();
  private final Parts parts;
  private final Engine engine;
  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable Thread thread;

  Shutdown(Parts parts, Engine engine) {
    this.parts = parts;
    this.engine = engine;
  }

  void close() {
    if (engine.isSimulated()) {
      stopAll();
      parts.post.timers().close();
      parts.remoting.close();
      closed.countDown();
      return;
    }
    Thread closer = begin();
    if (Turn.current() == null
        && !Context.isOnEventLoopThread()
        && closer != Thread.currentThread()) {
      try {
        closer.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  void await() throws InterruptedException {
    closed.await();
    if (!engine.isSimulated()) {
      begin().join();
    }
  }

  private synchronized Thread begin() {
    if (thread == null) {
      String name = Engine.prefix(parts.post.node()) + "close";
      thread = Thread.ofPlatform().name(name).daemon(false).start(this::run);
    }
    return thread;
  }

  private void run() {
    Duration limit = parts.post.settings().shutdownTimeout();
    before.forEach(this::runStep);
    parts.remoting.refuseMessages();
    if (!awaitUntil(limit, this::isDrained)) {
      LOG.warn(
          "Node {} stops services that are still busy; see orrery.node.shutdown-timeout",
          parts.post.node());
    }
    stopAll();
    if (!awaitUntil(limit, () -> residents().findAny().isEmpty())) {
      residents().forEach(this::abandon);
    }
    parts.post.timers().close();
    after.forEach(this::runStep);
    parts.remoting.close();
    List<Thread> threads = engine.stop();
    awaitUntil(
        GRACE,
        () -> parts.post.deadLetters().isIdle() && threads.stream().noneMatch(Thread::isAlive));
    closed.countDown();
  }

  /**
   * A message may move from a service not yet looked at to one already passed, so this looks twice,
   * and wants none taken in between.
   */
  private boolean isDrained() {
    if (parts.turns.activity().isCounting()) {
      // On manual time, what sleeps would never wake.
      return parts.turns.activity().isIdle();
    }
    long taken = takenByAll();
    return !parts.post.hasErrands()
        && !parts.placing.isStarting()
        && residents().noneMatch(Resident::isBusy)
        && !parts.placing.isStarting()
        && taken == takenByAll();
  }

  private long takenByAll() {
    return residents().mapToLong(resident -> resident.taken() + (1L << Integer.SIZE)).sum();
  }

  private void stopAll() {
    parts.services.beginClosing();
    residents()
        .filter(r -> !(r instanceof Cell<?> cell) || new ServiceView(cell).parent() == null)
        .forEach(Resident::stop);
  }

  private void abandon(Resident<?> resident) {
    LOG.error("{} did not stop in time, and is left behind", resident.label());
    resident.stop();
    resident.abandon();
  }

  private Stream<Resident<?>> residents() {
    return parts.registry.residents(0);
  }

  private void runStep(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LOG.error("A step of closing node {} failed", parts.post.node(), e);
    }
  }

  private static boolean awaitUntil(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > Timers.nanos(limit)) {
        return false;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return true;
  }
}
