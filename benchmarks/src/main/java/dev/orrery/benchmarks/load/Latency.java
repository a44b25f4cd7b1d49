package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * Calls at a fixed rate. Each is timed from when it was due, and none waits for an earlier answer,
 * so a stall counts against every call that it delays: there is no coordinated omission.
 */
public final class Latency {
  private static final long INTERVAL_NANOS = 500_000;
  private static final int ROUNDS_IN_HISTOGRAM = 12;
  private static final int WARM_UP_BURST = 100;

  /** A contender's asynchronous call. */
  public interface Asker {
    /** Asks for the number after this one; a failed call answers with -1. */
    void ask(long number, LongConsumer answer);
  }

  private Latency() {}

  /** Reports p50, p99 and p99.9. */
  public static void measure(Meter meter, Asker asker) throws Exception {
    meter.warmUp(
        ignored -> {
          run(asker, WARM_UP_BURST, 0);
          return WARM_UP_BURST;
        });
    int callsInRound = (int) (meter.effort().round().toNanos() / INTERVAL_NANOS);
    run(asker, callsInRound, INTERVAL_NANOS);
    Histogram nanos = run(asker, callsInRound * ROUNDS_IN_HISTOGRAM, INTERVAL_NANOS);
    meter.report("p50", Unit.MILLISECONDS, nanos.getValueAtPercentile(50) / 1e6);
    meter.report("p99", Unit.MILLISECONDS, nanos.getValueAtPercentile(99) / 1e6);
    meter.report("p99.9", Unit.MILLISECONDS, nanos.getValueAtPercentile(99.9) / 1e6);
  }

  private static Histogram run(Asker asker, int calls, long intervalNanos) throws Exception {
    var nanos = new ConcurrentHistogram(Check.PATIENCE_SECONDS * 1_000_000_000, 2);
    var answered = new CountDownLatch(calls);
    var wrong = new AtomicLong();
    long start = System.nanoTime();
    for (long call = 0; call < calls; call++) {
      long due = start + call * intervalNanos;
      long expected = call + 1;
      while (System.nanoTime() - due < 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      asker.ask(
          call,
          answer -> {
            nanos.recordValue(System.nanoTime() - due);
            if (answer != expected) {
              wrong.incrementAndGet();
            }
            answered.countDown();
          });
    }
    Check.await(answered);
    Check.equal("Calls that failed or got a wrong answer", 0, wrong.get());
    return nanos;
  }
}
