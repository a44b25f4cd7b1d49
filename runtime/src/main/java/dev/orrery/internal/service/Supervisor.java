package dev.orrery.internal.service;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.StopCause;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.spec.Policy;
import dev.orrery.internal.spec.Policy.Action;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Decides what follows a service's failure, and times its back-off. For its own turns. */
final class Supervisor extends Timer {
  private final Cell<?> cell;
  private @Nullable Throwable failure;
  private int restarts;
  private long windowStart;
  private volatile boolean backingOff;

  Supervisor(Cell<?> cell) {
    this.cell = cell;
  }

  /** A handler, task, factory or {@code onStart} threw; the message is there if it had one. */
  static void failed(Cell<?> cell, Turn turn, Throwable failure, @Nullable Object message) {
    if (turn.isCancelled() || cell.phase == Lifecycle.ENDING) {
      cell.context
          .log()
          .atLevel(isInterruption(failure) ? Level.DEBUG : Level.WARN)
          .log("A task of {} threw as it was being stopped", cell.label(), failure);
    } else {
      cell.belongings().supervisor.decide(failure, message);
    }
  }

  private static boolean isInterruption(Throwable failure) {
    return Stream.of(failure, failure.getCause())
        .anyMatch(
            e ->
                e instanceof InterruptedException
                    || (e instanceof CallException call && call.reason() == Reason.STOPPED));
  }

  /** What ends the present instance, if it is a failure. */
  @Nullable Throwable failure() {
    return cell.stopCause == StopCause.RESTART || cell.stopCause == StopCause.FAILURE
        ? failure
        : null;
  }

  boolean isBackingOff() {
    return backingOff;
  }

  void cancel() {
    cell.post().timers().cancel(this);
  }

  @Override
  protected void expire() {
    backingOff = false;
    cell.raise(0);
  }

  private void decide(Throwable thrown, @Nullable Object message) {
    Policy policy = ((Policy) cell.spec.supervision()).select(thrown);
    boolean running = cell.phase == Lifecycle.RUNNING;
    String where = message != null ? "on " + message.getClass().getName() : "in a task";
    String what = cell.label() + " failed " + (running ? where : "to start");
    if (policy.action() == Action.RESUME && running) {
      cell.context.log().error("{}, and resumes", what, thrown);
      return;
    }
    failure = thrown;
    StopCause cause = StopCause.FAILURE;
    String outcome = "stops";
    if (policy.action() == Action.RESTART && !cell.isRaised(Signals.STOP)) {
      if (countRestart(policy)) {
        Duration pause = policy.pause(restarts - 1);
        backOff(pause);
        cause = StopCause.RESTART;
        outcome = "restarts in " + pause.toMillis() + " ms";
      } else {
        outcome = "stops, having restarted " + restarts + " times (see Supervision.limit)";
      }
    } else if (policy.action() == Action.ESCALATE && cell.parent != null) {
      cell.parent.enqueue(new Escalation(cell.parent, thrown));
      outcome = "stops, failing its parent";
    }
    cell.context.log().error("{}, and {}", what, outcome, thrown);
    if (cell.phase == Lifecycle.PAUSED) {
      // The factory threw, so there is no instance to end.
      cell.stopCause = cause;
    } else {
      Lifecycle.beginEnd(cell, cause);
    }
  }

  private boolean countRestart(Policy policy) {
    long now = cell.post().timers().now();
    if (restarts == 0 || now - windowStart > Timers.nanos(policy.window())) {
      restarts = 0;
      windowStart = now;
    }
    if (restarts >= policy.maxRestarts()) {
      return false;
    }
    restarts++;
    return true;
  }

  private void backOff(Duration pause) {
    if (pause.isPositive()) {
      Timers timers = cell.post().timers();
      backingOff = true;
      timers.start(this, timers.now() + Timers.nanos(pause), cell.id());
    }
  }

  /** A child's failure, thrown again in its parent's turn. */
  private static final class Escalation extends Signal {
    private final Cell<?> parent;

    /** It cannot change while the parent has children. */
    private final int restartsOfParent;

    Escalation(Cell<?> parent, Throwable failure) {
      super(failure);
      this.parent = parent;
      restartsOfParent = instanceOf(parent);
    }

    private static int instanceOf(Cell<?> cell) {
      return cell.belongings == null ? 0 : cell.belongings.endedInstances;
    }

    @Override
    @Nullable Object open() throws Throwable {
      if (instanceOf(parent) != restartsOfParent) {
        return null;
      }
      throw (Throwable) message();
    }
  }
}
