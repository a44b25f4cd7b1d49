package dev.orrery.internal.timer;

import org.jspecify.annotations.Nullable;

/** An entry of the wheel. What needs a timer extends it, so starting one allocates nothing more. */
public abstract class Timer {
  static final short IN_NO_SLOT = -1;

  long expiryTick;
  @Nullable Timer previous;
  @Nullable Timer next;
  short slot = IN_NO_SLOT;

  /** Which wheel it was last started on. */
  byte stripe;

  /** The time has come. Runs on the timer thread, so it only enqueues or wakes something. */
  protected abstract void expire();

  /** The node closed first. The same rules hold as for {@link #expire}. */
  protected void abandon() {}
}
