package dev.orrery.benchmarks.measure;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** Fails a workload whose result is wrong, or never comes. */
public final class Check {
  /** How long anything may take before it counts as lost. */
  public static final long PATIENCE_SECONDS = 90;

  private Check() {}

  /** Throws unless the two are equal. */
  public static void equal(String what, long expected, long actual) {
    if (expected != actual) {
      throw new IllegalStateException(what + ": expected " + expected + ", but got " + actual);
    }
  }

  /** Waits for a result. */
  public static <T> T await(Future<T> result) throws Exception {
    return result.get(PATIENCE_SECONDS, SECONDS);
  }

  /** Waits for a count to reach zero. */
  public static void await(CountDownLatch latch) throws InterruptedException, TimeoutException {
    if (!latch.await(PATIENCE_SECONDS, SECONDS)) {
      throw new TimeoutException(latch.getCount() + " messages never arrived");
    }
  }
}
