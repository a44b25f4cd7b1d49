package dev.orrery.internal.timer;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Long timers that one owner started within a tick or so, with no lock and no look at the clock.
 *
 * <p>The burst stands in the wheel for them, and fires twice. The first time it is sealed, and one
 * reading of the clock becomes the start of all its timers: a later one than their own, so none is
 * early. The second time, well before any is due, those that are left enter the wheel. Most long
 * timers are timeouts, and have been cancelled by then.
 */
final class Burst extends Timer {
  /** A timer of at least this delay can be gathered. */
  static final long LONG_NANOS = 1_000_000_000;

  private static final int CAPACITY = 256;
  private static final int SEALED = 1 << 30;
  private static final VarHandle STATE = Fields.find(MethodHandles.lookup(), "state", int.class);

  private final Timers timers;
  private final long owner;

  /** Until a member enters the wheel, its {@code expiryTick} holds its delay in nanoseconds. */
  private final @Nullable Timer[] members = new Timer[CAPACITY];

  /** How many were added, and {@link #SEALED}. */
  private volatile int state;

  /** Written before the seal. */
  private long start;

  /** Written by the owner. */
  private int removed;

  /** How many members the timer thread has dealt with, so that it can go on after an error. */
  private int placed;

  private volatile boolean placing;

  Burst(Timers timers, long owner, long earliestStart) {
    start = earliestStart;
    this.timers = timers;
    this.owner = owner;
  }

  /** False if it is full or sealed. For the owner. */
  boolean add(Gathered timer, long delay) {
    int size = state;
    if (size >= CAPACITY) {
      return false;
    }
    timer.expiryTick = delay;
    timer.stripe = stripe;
    members[size] = timer;
    if (!STATE.compareAndSet(this, size, size + 1)) {
      members[size] = null;
      return false;
    }
    timer.burst = this;
    timer.place = (byte) size;
    return true;
  }

  /** For the owner. One that is just entering the wheel may stay there, and fire. */
  void remove(Gathered timer) {
    members[Byte.toUnsignedInt(timer.place)] = null;
    timer.burst = null;
    removed++;
    if (placing) {
      timers.cancel(timer);
    } else if (state == (removed | SEALED)) {
      timers.forget(this);
    }
  }

  boolean isSealed() {
    return state >= SEALED;
  }

  /** The time from which its timers count, once it is sealed. */
  long start() {
    return start;
  }

  /** How many timers it stands for. The answer is recent, not exact. */
  int size() {
    return (state & ~SEALED) - removed;
  }

  @Override
  protected void expire() {
    if (isSealed()) {
      place();
      return;
    }
    int size;
    do {
      size = state;
      start = Math.max(start, timers.now());
    } while (!STATE.compareAndSet(this, size, size | SEALED));
    if (size() == 0) {
      timers.forget(this);
    } else {
      timers.start(this, start + LONG_NANOS / 2, owner);
    }
  }

  @Override
  protected void abandon() {
    timers.forget(this);
  }

  private void place() {
    placing = true;
    for (int size = state & ~SEALED; placed < size; placed++) {
      Timer member = members[placed];
      if (member != null) {
        timers.start(member, start + member.expiryTick, owner);
      }
    }
    timers.forget(this);
  }
}
