package dev.orrery.internal.timer;

import org.jspecify.annotations.Nullable;

/**
 * Starts the timers of one owner that has many. When long ones come in quick succession, it gathers
 * them in {@link Burst}s. For one thread at a time.
 */
public final class Gatherer {
  /** So many long timers within one tick begin a burst. */
  private static final int QUICK_SUCCESSION = 16;

  private final Timers timers;
  private final long owner;
  private @Nullable Burst burst;

  /** No long timer counts from before this, so none overtakes one that was gathered earlier. */
  private long earliestStart;

  private long countingSince;
  private int count;

  public Gatherer(Timers timers, long owner) {
    this.timers = timers;
    this.owner = owner;
  }

  /** Starts a new timer. It never fires early, and is at most about two ticks later for a burst. */
  public void start(Gathered timer, long delay) {
    if (delay < Burst.LONG_NANOS) {
      timers.start(timer, timers.now() + delay, owner);
    } else if (burst == null || !burst.add(timer, delay)) {
      startOutsideBurst(timer, delay);
    }
  }

  /** As {@link Timers#cancel}, for a timer that may have been gathered. */
  public static void cancel(Timers timers, Gathered timer) {
    if (timer.burst == null) {
      timers.cancel(timer);
    } else {
      timer.burst.remove(timer);
    }
  }

  private void startOutsideBurst(Gathered timer, long delay) {
    if (burst != null && !burst.isSealed()) {
      burst = timers.newBurst(owner, earliestStart);
      start(timer, delay);
      return;
    }
    if (burst != null) {
      earliestStart = burst.start() + timers.tickNanos();
      burst = null;
    }
    long now = timers.now();
    timers.start(timer, Math.max(now, earliestStart) + delay, owner);
    if (now - countingSince >= timers.tickNanos()) {
      countingSince = now;
      count = 0;
    }
    if (++count == QUICK_SUCCESSION && timers.gathers()) {
      burst = timers.newBurst(owner, earliestStart);
    }
  }
}
