package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Each service spawns ten children down to the leaves, sends its sum to its parent, and stops. */
public final class Tree {
  /** The children of each service above the leaves. */
  public static final int FAN_OUT = 10;

  /** A contender's tree. */
  public interface Grower {
    /** Sums the leaves' numbers, from zero. The result completes once the root has stopped. */
    Future<?> grow(int leaves, CompletableFuture<Long> sum);
  }

  private Tree() {}

  /** Counts services a second, until the sum is known. */
  public static void measure(Meter meter, Grower grower) throws Exception {
    int leaves = meter.effort().size(1_000_000);
    long services = ((long) leaves * FAN_OUT - 1) / (FAN_OUT - 1);
    meter.rounds(
        () -> {
          var sum = new CompletableFuture<Long>();
          long start = System.nanoTime();
          Future<?> stopped = grower.grow(leaves, sum);
          Check.equal("The sum of the leaves", leaves * (leaves - 1L) / 2, Check.await(sum));
          double rate = Meter.perSecond(services, start);
          Check.await(stopped);
          return rate;
        });
  }
}
