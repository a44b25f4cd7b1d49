package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.service.Lease;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The right to run a unit for a time. One thread changes it, and any may ask about it.
 *
 * <p>A lease that has run out is suspended for its grace, and lost after that. Whoever finds it not
 * valid does so under the lock, so that a renewal either prevents that answer or knows of it.
 */
final class TimedLease implements Lease {
  private final Clocks clocks;
  private final long graceNanos;
  private final long marginNanos;
  private volatile long ballot;
  private volatile long until;
  private volatile long wallUntil;
  private Clocks.@Nullable Moment backedUntil;
  private boolean suspended;
  private boolean lost;

  /** Its grants are sure to outlast it by the margin. */
  TimedLease(Clocks clocks, long ballot, Clocks.Moment until, long marginNanos, long graceNanos) {
    this.clocks = clocks;
    this.graceNanos = graceNanos;
    this.marginNanos = marginNanos;
    this.backedUntil = until.plus(marginNanos);
    this.ballot = ballot;
    this.until = until.nanos();
    this.wallUntil = until.wallMillis();
  }

  /** A lease from a list of voters: it has no ballot and no grace, and goes by one clock. */
  TimedLease(LongSupplier nanoClock, long until) {
    this(new Clocks(nanoClock, () -> 0), 0, new Clocks.Moment(until, 1), 0, 0);
  }

  @Override
  public State state() {
    return clocks.isBefore(until, wallUntil) ? State.VALID : settle();
  }

  @Override
  public long ballot() {
    return ballot;
  }

  boolean isValid() {
    return state() == State.VALID;
  }

  long nanosLeft() {
    return until - clocks.nanoTime();
  }

  /** Renews a lease from a list of voters. */
  void extendTo(long later) {
    renew(new Clocks.Moment(later, 1));
  }

  /** Takes a majority for the same ballot, and tells whether that has ended a suspension. */
  synchronized boolean renew(Clocks.Moment later) {
    if (settle() == State.LOST || !extend(later)) {
      return false;
    }
    boolean resumed = suspended;
    suspended = false;
    return resumed;
  }

  /** Whether no other node can have won the unit yet, since this lease's grants still run. */
  synchronized boolean isBacked() {
    return settle() != State.LOST && backedUntil != null;
  }

  /**
   * Takes a majority for a higher ballot, and tells whether it could. That proves nothing about the
   * past, so the lease must still be backed: otherwise another node may have run the unit since.
   */
  synchronized boolean raise(long higher) {
    if (!isBacked()) {
      return false;
    }
    ballot = higher;
    return true;
  }

  private boolean extend(Clocks.Moment later) {
    if (later.nanos() - until <= 0 || !clocks.isBefore(later)) {
      return false;
    }
    until = later.nanos();
    wallUntil = later.wallMillis();
    backedUntil = later.plus(marginNanos);
    return true;
  }

  synchronized void end() {
    lost = true;
    until = clocks.nanoTime();
  }

  private synchronized State settle() {
    if (!lost && !suspended && clocks.isBefore(until, wallUntil)) {
      return State.VALID;
    }
    if (!suspended) {
      suspended = true;
      // A wall clock that is set back must not make it valid again.
      wallUntil = Long.MIN_VALUE;
    }
    if (backedUntil != null && !clocks.isBefore(backedUntil)) {
      backedUntil = null;
    }
    lost |= -nanosLeft() >= graceNanos;
    return lost ? State.LOST : State.SUSPENDED;
  }
}
