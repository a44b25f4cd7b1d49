package dev.orrery.cluster.internal.placement;

import java.util.function.LongSupplier;

/** The right to run a unit for a time. One thread changes it, and any may ask about it. */
final class Lease {
  private final LongSupplier nanoClock;
  private volatile long until;

  Lease(LongSupplier nanoClock, long until) {
    this.nanoClock = nanoClock;
    this.until = until;
  }

  boolean isValid() {
    return nanosLeft() > 0;
  }

  long nanosLeft() {
    return until - nanoClock.getAsLong();
  }

  /** A lease that has lapsed stays so: another node may have run the unit since. */
  void extendTo(long later) {
    if (isValid() && later - until > 0) {
      until = later;
    }
  }

  void end() {
    until = nanoClock.getAsLong();
  }
}
