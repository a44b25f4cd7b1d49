package dev.orrery.internal.journal;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts values in fixed buckets. Thread-safe. */
public final class Distribution {
  private final long[] bounds;
  private final List<LongAdder> buckets;
  private final LongAdder sum = new LongAdder();

  /** The bounds rise, and each belongs to the bucket below it. */
  Distribution(long... bounds) {
    this.bounds = bounds;
    this.buckets = Stream.generate(LongAdder::new).limit(bounds.length + 1L).toList();
  }

  void add(long value) {
    int found = Arrays.binarySearch(bounds, value);
    buckets.get(found >= 0 ? found : -found - 1).increment();
    sum.add(value);
  }

  public long[] bounds() {
    return bounds.clone();
  }

  /** How many values each bucket has; the last has those above every bound. */
  public long[] counts() {
    return buckets.stream().mapToLong(LongAdder::sum).toArray();
  }

  public long sum() {
    return sum.sum();
  }
}
