package dev.orrery.internal.service;

import dev.orrery.Scheduled;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.timer.Gathered;
import dev.orrery.internal.timer.Gatherer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One service's timers, for its own turns. A repeating timer starts again only when the service
 * takes its tick, so ticks cannot pile up.
 */
final class ServiceTimers {
  private final Cell<?> cell;
  private final Timers timers;
  private @Nullable Once newest;
  private @Nullable Idle idle;

  /** Made once the service has two timers at a time. */
  private @Nullable Gatherer gatherer;

  ServiceTimers(Cell<?> cell, Timers timers) {
    this.cell = cell;
    this.timers = timers;
  }

  Scheduled after(Duration delay, Object message) {
    if (gatherer == null && newest != null) {
      gatherer = new Gatherer(timers, cell.id());
    }
    Once timer = add(new Once(message));
    long nanos = Timers.nanos(delay);
    if (nanos == 0) {
      timer.expire();
    } else if (gatherer == null) {
      timer.start(timers.now() + nanos);
    } else {
      gatherer.start(timer, nanos);
    }
    return timer;
  }

  Scheduled every(Duration period, Object message) {
    Repeating timer = add(new Repeating(message, positiveNanos(period)));
    timer.start(timer.due);
    return timer;
  }

  Scheduled whenIdle(Duration timeout, Object message) {
    Idle timer = add(new Idle(message, positiveNanos(timeout)));
    if (idle != null) {
      idle.cancel();
    }
    idle = timer;
    cell.nudge();
    timer.start(timer.lastMessage + timer.timeout);
    return timer;
  }

  boolean watchesIdle() {
    return idle != null;
  }

  void noteMessage() {
    if (idle != null) {
      idle.lastMessage = timers.now();
    }
  }

  void cancelAll() {
    while (newest != null) {
      newest.end();
    }
  }

  private <T extends Once> T add(T timer) {
    timer.older = newest;
    if (newest != null) {
      newest.newer = timer;
    }
    newest = timer;
    return timer;
  }

  private static long positiveNanos(Duration duration) {
    if (!duration.isPositive()) {
      throw new IllegalArgumentException("A period must be positive, not " + duration);
    }
    return Timers.nanos(duration);
  }

  private class Once extends Gathered implements Scheduled {
    final Object message;
    @Nullable Once older;
    @Nullable Once newer;
    private boolean ended;

    /** By another thread, which cannot end it. */
    private volatile boolean cancelled;

    Once(Object message) {
      this.message = message;
    }

    final void start(long deadline) {
      timers.start(this, deadline, cell.id());
    }

    /** The timer has fired and is still wanted; says whether to deliver the message. */
    boolean ring() {
      end();
      return true;
    }

    @Override
    protected final void expire() {
      cell.enqueue(
          new Signal(message) {
            @Override
            @Nullable Object open() {
              if (cancelled) {
                end();
              }
              return !ended && ring() ? message() : null;
            }

            @Override
            boolean isActivity() {
              return !(Once.this instanceof Repeating);
            }
          });
    }

    @Override
    public final void cancel() {
      Turn turn = Turn.current();
      if (turn != null && turn.job() == cell) {
        end();
      } else if (!cancelled) {
        cancelled = true;
        expire();
      }
    }

    final void end() {
      if (ended) {
        return;
      }
      ended = true;
      Gatherer.cancel(timers, this);
      if (newer == null) {
        newest = older;
      } else {
        newer.older = older;
      }
      if (older != null) {
        older.newer = newer;
      }
      older = null;
      newer = null;
      idle = idle == this ? null : idle;
    }
  }

  private final class Repeating extends Once {
    private final long period;
    long due;

    Repeating(Object message, long period) {
      super(message);
      this.period = period;
      due = timers.now() + period;
    }

    @Override
    boolean ring() {
      due += period * (1 + (timers.now() - due) / period);
      start(due);
      return true;
    }
  }

  /** It is not moved at each message; when it fires too soon, it starts again for the rest. */
  private final class Idle extends Once {
    final long timeout;
    long lastMessage = timers.now();
    private boolean deferred;

    Idle(Object message, long timeout) {
      super(message);
      this.timeout = timeout;
    }

    @Override
    boolean ring() {
      long now = timers.now();
      boolean due = now - lastMessage >= timeout;
      // What is queued may be a message or only a tick, so this goes behind it once.
      deferred = due && !deferred && cell.backlog() > 0;
      if (deferred) {
        expire();
        return false;
      }
      lastMessage = due ? now : lastMessage;
      start(lastMessage + timeout);
      return due;
    }
  }
}
