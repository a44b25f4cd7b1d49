package dev.orrery.cluster.internal.sampling;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/**
 * Durations in buckets that are the same on every node, so that they add up. Micrometer's cannot
 * take a sample that stands for many. For any thread.
 */
public final class Histogram {
  /** Each is the upper bounds of the buckets, in seconds. One more bucket takes the rest. */
  public static final List<Double> CALLS =
      List.of(0.0001, 0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0);

  public static final List<Double> WAITS = List.of(0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0);
  public static final List<Double> TAKE_OVERS = List.of(1.0, 2.0, 3.0, 5.0, 10.0, 15.0, 30.0, 60.0);

  private final List<Double> bounds;
  private final AtomicLongArray counts;
  private final DoubleAdder sumSeconds = new DoubleAdder();

  public Histogram(List<Double> bounds) {
    this.bounds = bounds;
    this.counts = new AtomicLongArray(bounds.size() + 1);
  }

  public void add(long nanos, int times) {
    double seconds = nanos / 1e9;
    int bucket = 0;
    while (bucket < bounds.size() && seconds > bounds.get(bucket)) {
      bucket++;
    }
    counts.addAndGet(bucket, times);
    sumSeconds.add(seconds * times);
  }

  public List<Double> bounds() {
    return bounds;
  }

  /** How many fell into each bucket, and into no earlier one. */
  public List<Long> counts() {
    return IntStream.range(0, counts.length()).mapToObj(counts::get).toList();
  }

  public double sumSeconds() {
    return sumSeconds.sum();
  }
}
