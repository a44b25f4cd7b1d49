package dev.orrery.cluster.internal.placement;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The monotonic clock, which can stand still while a machine is suspended, and the wall clock,
 * which can jump. A right ends as soon as either says so; a wait goes by the monotonic clock alone.
 */
record Clocks(LongSupplier nanoClock, LongSupplier wallMillis) {
  /** A reading of both. */
  record Moment(long nanos, long wallMillis) {
    Moment plus(long laterNanos) {
      return new Moment(nanos + laterNanos, wallMillis + TimeUnit.NANOSECONDS.toMillis(laterNanos));
    }
  }

  long nanoTime() {
    return nanoClock.getAsLong();
  }

  Moment now() {
    return new Moment(nanoTime(), wallMillis.getAsLong());
  }

  boolean isBefore(Moment end) {
    return isBefore(end.nanos(), end.wallMillis());
  }

  boolean isBefore(long endNanos, long endWallMillis) {
    return endNanos - nanoTime() > 0 && wallMillis.getAsLong() < endWallMillis;
  }
}
