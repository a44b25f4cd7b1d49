package dev.orrery.internal.service;

import dev.orrery.Service;
import dev.orrery.StopCause;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Wait;
import dev.orrery.internal.spec.Policy.Action;
import org.jspecify.annotations.Nullable;

/**
 * The phase of a service, and every transition. They happen in the service's own turn, and none
 * waits on a thread: other threads only raise {@link Flags}.
 *
 * <pre>
 *                        lease lapses
 * STARTING --> RUNNING <--------------> SUSPENDED
 *   ^   |         |      lease returns      |
 *   |   +---------+-------------------------+--> STOPPING --> STOPPED
 *   |             | a failure                       ^
 *   +------- RESTARTING ----------------------------+
 * </pre>
 *
 * The application's code runs only from here, through {@link Instance}, and without a valid lease
 * only {@code onStop} does.
 */
abstract class Lifecycle<M> extends Family {
  /** Where a service is in its life. */
  enum Phase {
    /** It recovers its stored state, trying again through an outage, and runs {@code onStart}. */
    STARTING,
    RUNNING,
    /** Its lease has lapsed and may return. It keeps its state and its mailbox. */
    SUSPENDED,
    /** The failed instance ends, a back-off passes, and a fresh one is made. */
    RESTARTING,
    /** Its children and tasks end, and then it runs {@code onStop}. */
    STOPPING,
    STOPPED
  }

  private enum Step {
    AGAIN,
    HANDLE,
    WAIT,
    GONE
  }

  final Instance<M> instance;
  private Phase phase = Phase.STARTING;

  /** Whether the present instance has entered {@code onStart}, and not yet {@code onStop}. */
  private boolean started;

  /** Whether any instance got as far as taking messages. */
  private boolean ran;

  /** Whether, until a flag is raised, messages can be taken without {@link #advance}. */
  private boolean steady;

  @SuppressWarnings("this-escape") // The instance only keeps the reference.
  Lifecycle(Setup setup, @Nullable Family parent, Service<M> service) {
    super(setup, parent);
    instance = new Instance<>((Cell<M>) this, service);
  }

  /** Closes the mailbox, and leaves the node. */
  abstract void depart();

  /** Makes the transitions that are due. True if a message may be taken; else the turn is over. */
  final boolean advance(Turn turn) {
    instance.letOtherTasksRun(turn);
    while (true) {
      acknowledge();
      Step step =
          switch (phase) {
            case STARTING -> starting(turn);
            case RUNNING, SUSPENDED -> running();
            case RESTARTING -> restarting(turn);
            case STOPPING -> stopping(turn);
            case STOPPED -> Step.GONE;
          };
      if (step == Step.HANDLE) {
        return true;
      }
      if (step == Step.GONE || (step == Step.WAIT && park())) {
        return false;
      }
    }
  }

  private Step starting(Turn turn) {
    Lease.State lease = setup.leaseState();
    boolean ready = lease == Lease.State.VALID && instance.isRecovered();
    // A service that is stopped before its first turn still gets both hooks, if it can have them.
    if (lease == Lease.State.LOST || (isRaised(STOP) && !ready)) {
      return enter(Phase.STOPPING);
    }
    if (lease == Lease.State.SUSPENDED) {
      instance.pauseRecovery();
      return awaitLease();
    }
    if (!ready) {
      return recovering(turn);
    }
    started = true;
    Throwable failure = instance.start(turn, isRaised(STOP));
    if (failure != null) {
      failed(turn, failure, null);
    }
    return phase == Phase.STARTING ? enter(Phase.RUNNING) : Step.AGAIN;
  }

  private Step recovering(Turn turn) {
    if (instance.isRecoveryDue()) {
      Throwable failure = instance.recover();
      if (failure != null) {
        failed(turn, failure, null);
      }
      if (phase != Phase.STARTING || instance.isRecovered()) {
        return Step.AGAIN;
      }
      if (!ran && backlog() == 0 && instance.isBackingOff()) {
        setup.keeper().unwanted();
      }
    }
    return isFinished() ? enter(Phase.STOPPING) : Step.WAIT;
  }

  private Step running() {
    Lease.State lease = setup.leaseState();
    if (isRaised(STOP) || lease == Lease.State.LOST || isFinished()) {
      return enter(Phase.STOPPING);
    }
    if (lease == Lease.State.SUSPENDED) {
      enter(Phase.SUSPENDED);
      return awaitLease();
    }
    if (phase == Phase.SUSPENDED) {
      return enter(Phase.RUNNING);
    }
    if (instance.isAtHandlerLimit()) {
      return Step.WAIT;
    }
    ran = true;
    steady = setup.lease() == null && instance.isPlain();
    return Step.HANDLE;
  }

  private Step restarting(Turn turn) {
    if (!endInstance(turn)) {
      return Step.WAIT;
    }
    Lease.State lease = setup.leaseState();
    if (isRaised(STOP) || lease == Lease.State.LOST) {
      return enter(Phase.STOPPING);
    }
    if (instance.isBackingOff()) {
      instance.holdMessages();
      return isFinished() ? enter(Phase.STOPPING) : Step.WAIT;
    }
    if (lease == Lease.State.SUSPENDED) {
      return awaitLease();
    }
    enter(Phase.STARTING);
    Throwable failure = instance.renew();
    if (failure != null) {
      failed(turn, failure, null);
    }
    return Step.AGAIN;
  }

  private Step stopping(Turn turn) {
    if (!endInstance(turn)) {
      return Step.WAIT;
    }
    phase = Phase.STOPPED;
    depart();
    return Step.GONE;
  }

  /** A handler, task, factory, recovery or {@code onStart} threw, on that message if on any. */
  final void failed(Turn turn, Throwable failure, @Nullable Object message) {
    Supervisor supervisor = instance.extras().supervisor();
    if (turn.isCancelled() || isEnding()) {
      supervisor.failedWhileEnding(failure);
      return;
    }
    Action action =
        phase == Phase.STARTING
            ? supervisor.failedToStart(failure)
            : supervisor.failed(failure, message);
    if (action != Action.RESUME) {
      enter(action == Action.RESTART ? Phase.RESTARTING : Phase.STOPPING);
    }
  }

  /** The lease's part in the door, for a task that is about to begin or wakes from a wait. */
  @Override
  public final boolean mayResume(Turn turn) {
    for (Lease.State lease;
        (lease = setup.leaseState()) != Lease.State.VALID && !turn.isShielded(); ) {
      if (lease == Lease.State.LOST || turn.isCancelled()) {
        turn.cancel();
        nudge();
        return false;
      }
      Wait wait = turn.newWait();
      setup.whenLeaseChanges(wait);
      turn.awaitInTurn(wait, "its lease");
    }
    return true;
  }

  private Step enter(Phase next) {
    phase = next;
    steady = false;
    if (next == Phase.STOPPING) {
      setup.keeper().stopping(ran);
    }
    if (isEnding()) {
      instance.cancelOtherTasks();
      stopChildren();
    }
    return Step.AGAIN;
  }

  private Step awaitLease() {
    setup.whenLeaseChanges(this::nudge);
    return Step.WAIT;
  }

  /** Runs {@code onStop}, once; false while it must first wait for children or tasks. */
  private boolean endInstance(Turn turn) {
    if (hasChildren() || instance.hasOtherTasks()) {
      return false;
    }
    if (started) {
      started = false;
      instance.finish(turn);
    } else {
      instance.pauseRecovery();
    }
    return true;
  }

  /** Whether a drain or a passivation has nothing more to wait for. */
  private boolean isFinished() {
    if (!isRaised(DRAIN | PASSIVATE) || backlog() > 0 || instance.hasUnstashed()) {
      return false;
    }
    if (isRaised(DRAIN)) {
      return !instance.hasHandlers();
    }
    if (instance.hasMessagesInFlight() || instance.hasOtherTasks()) {
      return false;
    }
    lower(PASSIVATE);
    return setup.keeper().passivates(hasWorkingDescendant());
  }

  final boolean isSteady() {
    return steady && !hasFlags();
  }

  /** Other threads get a recent answer. */
  final Phase phase() {
    return phase;
  }

  @Override
  final boolean isEnding() {
    return phase == Phase.RESTARTING || phase == Phase.STOPPING || phase == Phase.STOPPED;
  }

  /** Null outside {@code onStop}. */
  final @Nullable StopCause stopCause() {
    if (started || !isEnding()) {
      return null;
    }
    if (instance.lastFailure() != null) {
      return phase == Phase.RESTARTING ? StopCause.RESTART : StopCause.FAILURE;
    }
    return setup.spawner().isClosing() ? StopCause.SHUTDOWN : StopCause.REQUESTED;
  }
}
