package dev.orrery.benchmarks.orrery;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** What others get from a node that is too busy, and from a service that is called too often. */
final class Overload {
  private static final long HANDLER_NANOS = 5_000_000;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Computes for a handler's time if it is heavy, and then answers. */
  private record Work(boolean heavy, Reply<Boolean> reply) {}

  private static final Spec<Work> WORKER =
      Spec.of(
          Work.class,
          () ->
              (context, work) -> {
                compute(work.heavy ? HANDLER_NANOS : 0);
                work.reply.complete(true);
              });

  private Overload() {}

  static void measure(Meter meter) throws Exception {
    idleAmongBusy(meter, "workers", node -> Dispatcher.workers());
    idleAmongBusy(meter, "sequential", node -> Dispatcher.sequential());
    idleAmongBusy(meter, "reentrant", node -> Dispatcher.reentrant());
    idleAmongBusy(meter, "thread", node -> Dispatcher.thread("shared"));
    idleAmongBusy(
        meter, "event loop", node -> Dispatcher.eventLoop(node.vertx().getOrCreateContext()));
    tenTimesTheCalls(meter);
  }

  /** The slowest call to an idle service, beside twice as many busy ones as there are cores. */
  private static void idleAmongBusy(Meter meter, String name, Function<Node, Dispatcher> place)
      throws Exception {
    var done = new AtomicBoolean();
    Service<Boolean> busy =
        (context, again) -> {
          compute(HANDLER_NANOS);
          if (!done.get()) {
            context.self().tell(again);
          }
        };
    try (Node node = Node.start()) {
      Dispatcher dispatcher = place.apply(node);
      for (int i = 0; i < 2 * CORES; i++) {
        node.spawn(Spec.of(Boolean.class, () -> busy).on(dispatcher)).tell(true);
      }
      Handle<Work> idle = node.spawn(WORKER.on(dispatcher));
      try {
        millisToAnswer(idle);
        for (int round = 0; round < meter.effort().rounds(); round++) {
          double slowest = 0;
          long end = System.nanoTime() + meter.effort().round().toNanos();
          do {
            slowest = Math.max(slowest, millisToAnswer(idle));
          } while (System.nanoTime() - end < 0);
          meter.report("idle call, " + name, Unit.MILLISECONDS, slowest);
        }
      } finally {
        done.set(true);
      }
    }
  }

  private static void tenTimesTheCalls(Meter meter) throws Exception {
    try (Node node = Node.start()) {
      Handle<Work> service = node.spawn(WORKER.mailbox(1000).skipExpiredCalls());
      var useful = new AtomicLong();
      long interval = HANDLER_NANOS / 10;
      long calls = meter.effort().warmUp().plus(meter.effort().round()).toNanos() / interval;
      long start = System.nanoTime();
      for (long call = 0; call < calls; call++) {
        LockSupport.parkNanos(start + call * interval - System.nanoTime());
        var unused =
            service
                .<Boolean>ask(reply -> new Work(true, reply), Duration.ofMillis(200))
                .thenRun(useful::incrementAndGet);
      }
      long end = System.nanoTime();
      double share = (double) useful.get() * HANDLER_NANOS / (end - start);
      meter.report("useful answers at 10×", Unit.PERCENT_OF_A_CORE, 100 * share);
      while (millisToAnswer(service) > HANDLER_NANOS / 1e6) {
        Thread.onSpinWait();
      }
      meter.report("quick again after", Unit.MILLISECONDS, (System.nanoTime() - end) / 1e6);
    }
  }

  /** A call that is refused counts as never answered. */
  private static double millisToAnswer(Handle<Work> service) throws Exception {
    long start = System.nanoTime();
    CompletionStage<Boolean> answer = service.ask(reply -> new Work(false, reply));
    boolean answered = Check.await(answer.exceptionally(refused -> false).toCompletableFuture());
    return answered ? (System.nanoTime() - start) / 1e6 : Double.MAX_VALUE;
  }

  private static void compute(long nanos) {
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      Thread.onSpinWait();
    }
  }
}
