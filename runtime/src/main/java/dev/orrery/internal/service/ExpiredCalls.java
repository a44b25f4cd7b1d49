package dev.orrery.internal.service;

import dev.orrery.internal.message.Caller;
import dev.orrery.internal.timer.Timers;

/**
 * Picks the calls that a service with {@code skipExpiredCalls} leaves unhandled. For its own turns.
 *
 * <p>Under a long backlog the first call that has not expired is about to, so that every answer
 * would be just too late. After a run of such answers, and until the backlog is gone, a call also
 * needs enough time left to be handled.
 */
final class ExpiredCalls {
  private static final int LATE_RUN = 3;

  private final Timers timers;
  private long marginNanos;
  private int late;
  private long lateNanos;

  ExpiredCalls(Timers timers) {
    this.timers = timers;
  }

  long now() {
    return timers.now();
  }

  boolean skips(Caller asker, long now, int backlog) {
    if (backlog == 0) {
      marginNanos = 0;
      late = 0;
      lateNanos = 0;
    }
    return asker.endsBy(now + marginNanos);
  }

  /** The handler that began at that time has returned. */
  void handled(Caller asker, long began) {
    long now = timers.now();
    boolean wasLate = asker.endsBy(now);
    late = wasLate ? late + 1 : 0;
    lateNanos = wasLate ? lateNanos + now - began : 0;
    if (late == LATE_RUN) {
      marginNanos = 2 * lateNanos / LATE_RUN;
      late = 0;
      lateNanos = 0;
    }
  }
}
