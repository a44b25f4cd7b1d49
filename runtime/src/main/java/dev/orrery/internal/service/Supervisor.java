package dev.orrery.internal.service;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Observer;
import dev.orrery.internal.spec.Policy;
import dev.orrery.internal.spec.Policy.Action;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Decides what follows a service's failure, logs it, and times the back-off. For its own turns. */
final class Supervisor {
  private static final Policy OUTAGE =
      (Policy) Policy.RESTART.backoff(Duration.ofMillis(100), Duration.ofSeconds(3));

  /** One rule's restarts, since a time. */
  private record Count(int restarts, long since) {}

  /** A kind of line in the log. */
  private record Line(String kind, Class<?> service, Class<?> exception) {}

  private final Cell<?> cell;
  private final Timers timers;
  private final LogLimit logLimit;
  private @Nullable IdentityHashMap<Object, Count> counts;
  private @Nullable Throwable failure;
  private boolean failedToRecover;
  private int outageAttempts;
  private int endedInstances;
  private @Nullable BackOff backOff;

  Supervisor(Cell<?> cell, Timers timers, LogLimit logLimit) {
    this.cell = cell;
    this.timers = timers;
    this.logLimit = logLimit;
  }

  /** Says what follows a failure in a handler, or else in a task: never {@code ESCALATE}. */
  Action failed(Throwable thrown, @Nullable Object message) {
    String doing = message != null ? message.getClass().getName() : "a task";
    String what = (message != null ? "failed on " : "failed in ") + doing;
    if (policy().select(thrown).action() == Action.RESUME) {
      log(Level.ERROR, "resumes", what + ", and resumes", thrown);
      observe(doing, what + ", and resumes", thrown, false);
      return Action.RESUME;
    }
    return decide(doing, what, thrown);
  }

  /** As {@link #failed}; {@code RESUME} has the same instance try its recovery again. */
  Action failedToStart(Throwable thrown) {
    Held held = cell.instance.extras().held();
    String detail = cell.label() + " failed to start: " + UserCode.describe(thrown);
    if (cell.instance.isOutage(thrown)) {
      if (outageAttempts == 0) {
        log(Level.WARN, "waits", "waits to start: " + UserCode.describe(thrown), null);
      }
      // A call brings an attempt forward, and must not make the others rarer.
      BackOff next = isBackingOff() ? backOff : null;
      next = next == null ? backOff(spread(OUTAGE.pause(outageAttempts++))) : next;
      held.startFailed(new Failure(Reason.NOT_STORED, false, detail, thrown), next.until);
      return Action.RESUME;
    }
    failedToRecover = !cell.instance.isRecovered();
    Action action = decide("onStart or onStop", "failed to start", thrown);
    if (backOff != null && action == Action.RESTART) {
      held.startFailed(new Failure(Reason.FAILED, false, detail, thrown), backOff.until);
    }
    return action;
  }

  void failedWhileEnding(Throwable thrown) {
    Level level = isInterruption(thrown) ? Level.DEBUG : Level.WARN;
    log(level, "unwinds " + level, "had a task that threw as it was being stopped", thrown);
  }

  void failedToStop(Throwable thrown) {
    log(Level.ERROR, "onStop", "threw in onStop", thrown);
  }

  /** What ends the present instance, if it is a failure. */
  @Nullable Throwable failure() {
    return failure;
  }

  /** The same, for the messages that the service will never handle. */
  @Nullable Failure asCause() {
    if (failure == null) {
      return null;
    }
    Reason reason = failedToRecover ? Reason.NOT_STORED : Reason.STOPPED;
    return new Failure(reason, false, UserCode.describe(failure), failure);
  }

  void forgetFailure() {
    failure = null;
    failedToRecover = false;
  }

  void instanceEnded() {
    endedInstances++;
  }

  boolean isBackingOff() {
    return backOff != null && !backOff.over;
  }

  void cancelBackOff() {
    if (backOff != null) {
      timers.cancel(backOff);
    }
    backOff = null;
    outageAttempts = 0;
  }

  private Action decide(String doing, String what, Throwable thrown) {
    failure = thrown;
    cancelBackOff();
    Policy.Rule rule = policy().ruleFor(thrown);
    Policy policy = rule == null ? policy() : rule.policy();
    Cell<?> parent = cell.parent();
    String outcome = "stops";
    if (policy.action() == Action.RESTART && !cell.isRaised(Flags.STOP)) {
      int earlier = countRestart(rule == null ? policy : rule, policy);
      if (earlier < policy.maxRestarts()) {
        Duration pause = policy.pause(earlier);
        backOff(pause);
        String line = what + ", and restarts in " + pause.toMillis() + " ms";
        // An outage fails every durable service in the same place, which its stack would repeat.
        boolean brief = cell.instance.isOutage(thrown);
        String cause = brief ? ": " + UserCode.describe(thrown) : "";
        log(Level.ERROR, brief ? "outage" : "restarts", line + cause, brief ? null : thrown);
        observe(doing, what, thrown, true);
        return Action.RESTART;
      }
      outcome = "stops, having restarted " + earlier + " times (see Supervision.limit)";
    } else if (policy.action() == Action.ESCALATE && parent != null) {
      parent.enqueue(new Escalation(parent, thrown));
      outcome = "stops, failing its parent";
    }
    log(Level.ERROR, "stops", what + ", and " + outcome, thrown);
    observe(doing, what + ", and " + outcome, thrown, false);
    return Action.STOP;
  }

  private void observe(String doing, String what, Throwable thrown, boolean restarts) {
    Observer observer = cell.messaging().instruments().observer();
    if (observer != null) {
      observer.failed(cell, doing, what + ": " + UserCode.describe(thrown), restarts);
    }
  }

  /** Counts a restart under a rule, and returns how many came before it in the rule's window. */
  private int countRestart(Object rule, Policy policy) {
    counts = counts == null ? new IdentityHashMap<>(2) : counts;
    long now = timers.now();
    Count count = counts.get(rule);
    if (count == null || now - count.since > Timers.nanos(policy.window())) {
      count = new Count(0, now);
    }
    counts.put(rule, new Count(count.restarts + 1, count.since));
    return count.restarts;
  }

  private BackOff backOff(Duration pause) {
    BackOff next = new BackOff(timers.now() + Timers.nanos(pause));
    backOff = next;
    if (pause.isPositive()) {
      timers.start(next, next.until, cell.id());
    } else {
      next.over = true;
    }
    return next;
  }

  /** Up to a quarter less, so that services which failed together do not retry together. */
  private Duration spread(Duration pause) {
    return pause.minus(pause.multipliedBy(cell.id() % 64).dividedBy(256));
  }

  private Policy policy() {
    return (Policy) cell.spec.supervision();
  }

  private void log(Level level, String kind, String text, @Nullable Throwable thrown) {
    Class<?> exception = thrown == null ? Void.class : thrown.getClass();
    String more = logLimit.admit(new Line(kind, cell.instance.type(), exception));
    if (more != null) {
      UserCode.log(cell.instance.log(), level, cell.label() + " " + text + more, thrown);
    }
  }

  private static boolean isInterruption(Throwable failure) {
    return Stream.of(failure, UserCode.causeOf(failure))
        .anyMatch(
            e ->
                e instanceof InterruptedException
                    || (e instanceof CallException call && call.reason() == Reason.STOPPED));
  }

  private final class BackOff extends Timer {
    final long until;
    volatile boolean over;

    BackOff(long until) {
      this.until = until;
    }

    @Override
    protected void expire() {
      over = true;
      cell.nudge();
    }
  }

  /** A child's failure, thrown again in its parent's turn. */
  private static final class Escalation extends Signal {
    private final Cell<?> parent;

    /** It cannot change while the parent has children. */
    private final int instanceOfParent;

    Escalation(Cell<?> parent, Throwable failure) {
      super(failure);
      this.parent = parent;
      instanceOfParent = instanceOf(parent);
    }

    private static int instanceOf(Cell<?> cell) {
      Extras own = cell.instance.extrasIfAny();
      return own == null ? 0 : own.supervisor().endedInstances;
    }

    @Override
    @Nullable Object open() throws Throwable {
      if (instanceOf(parent) != instanceOfParent) {
        return null;
      }
      throw (Throwable) message();
    }
  }
}
