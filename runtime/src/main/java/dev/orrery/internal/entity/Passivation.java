package dev.orrery.internal.entity;

import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;

/**
 * Stops an instance that has had no message for a time. A message only notes the time; the timer
 * moves itself on when it finds that it came too early.
 */
final class Passivation extends Timer {
  private final Cell<?> cell;
  private final long idleNanos;
  private volatile long lastMessage;
  private volatile boolean due;
  private volatile boolean cancelled;

  private Passivation(Cell<?> cell, long idleNanos) {
    this.cell = cell;
    this.idleNanos = idleNanos;
  }

  static Passivation of(Cell<?> cell, Duration idle) {
    Passivation passivation = new Passivation(cell, Timers.nanos(idle));
    passivation.noteMessage();
    passivation.startFrom(passivation.lastMessage);
    return passivation;
  }

  void noteMessage() {
    lastMessage = timers().now();
  }

  /** Whether it has told the instance to stop. */
  boolean isDue() {
    return due;
  }

  void cancel() {
    cancelled = true;
    timers().cancel(this);
  }

  @Override
  protected void expire() {
    if (cancelled) {
      return;
    }
    long now = timers().now();
    long last = lastMessage;
    ServiceView view = new ServiceView(cell);
    if (now - last < idleNanos) {
      startFrom(last);
    } else if (cell.isBusy() || view.stashed() > 0 || view.hasForks()) {
      startFrom(now);
    } else {
      due = true;
      cell.stopWhenDrained();
    }
  }

  private void startFrom(long time) {
    timers().start(this, time + idleNanos, cell.id());
  }

  private Timers timers() {
    return cell.post().timers();
  }
}
