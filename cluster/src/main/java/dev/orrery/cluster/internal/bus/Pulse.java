package dev.orrery.cluster.internal.bus;

import java.util.function.LongSupplier;

/** Tells one thread whether another still beats. A pause of the whole process does not count. */
final class Pulse {
  private static final long MAX_STEP_NANOS = 500_000_000;

  private final LongSupplier nanoClock;
  private final long limitNanos;
  private volatile boolean beaten;
  private long lookedAtNanos;
  private long silentNanos;

  Pulse(LongSupplier nanoClock, long limitNanos) {
    this.nanoClock = nanoClock;
    this.limitNanos = limitNanos;
    this.lookedAtNanos = nanoClock.getAsLong();
  }

  void beat() {
    beaten = true;
  }

  /** To be asked at least twice a second. */
  boolean isBeating() {
    long nowNanos = nanoClock.getAsLong();
    if (beaten) {
      beaten = false;
      silentNanos = 0;
    } else {
      silentNanos += Math.min(nowNanos - lookedAtNanos, MAX_STEP_NANOS);
    }
    lookedAtNanos = nowNanos;
    return silentNanos < limitNanos;
  }
}
