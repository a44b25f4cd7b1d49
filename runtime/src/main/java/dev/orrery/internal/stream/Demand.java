package dev.orrery.internal.stream;

/** The rules of Reactive Streams for {@code request}. */
public final class Demand {
  private Demand() {}

  /** Adds two amounts that are not negative. The largest long means no limit. */
  public static long add(long one, long other) {
    long sum = one + other;
    return sum < 0 ? Long.MAX_VALUE : sum;
  }

  /** What a subscriber is failed with when it asks for less than one item. */
  public static IllegalArgumentException notPositive(long asked) {
    return new IllegalArgumentException(
        "A subscriber must request at least one item (rule 3.9), not " + asked);
  }
}
