package dev.orrery.internal.service;

import dev.orrery.StopCause;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.mailbox.Mailbox.Push;

/**
 * Takes a service through its phases, in its own turn, without ever blocking a thread.
 *
 * <pre>
 * NEW -> RUNNING -> ENDING -> STOPPING -> (gone)
 *           ^                    |
 *           +------ PAUSED <-----+
 * </pre>
 */
final class Lifecycle {
  static final byte NEW = 0;
  static final byte RUNNING = 1;

  /** Waits for its children and tasks. */
  static final byte ENDING = 2;

  /** In {@code onStop}. */
  static final byte STOPPING = 3;

  /** Waits out the back-off before a restart. */
  static final byte PAUSED = 4;

  private Lifecycle() {}

  /** Acts on signals and phases. True if a message may be taken; false if the turn is over. */
  static boolean attend(Cell<?> cell, Turn turn) {
    if (cell.tasks != null) {
      cell.tasks.letOthersRun(turn);
    }
    while (true) {
      cell.acknowledge();
      Step step =
          switch (cell.phase) {
            case NEW -> start(cell, turn);
            case RUNNING -> run(cell);
            case ENDING -> finish(cell, turn);
            default -> restart(cell, turn);
          };
      if (step == Step.HANDLE) {
        return true;
      }
      if (step == Step.GONE || (step == Step.WAIT && cell.park())) {
        return false;
      }
    }
  }

  private enum Step {
    AGAIN,
    HANDLE,
    WAIT,
    GONE
  }

  /** Starts to end the present instance. */
  static void beginEnd(Cell<?> cell, StopCause cause) {
    cell.phase = ENDING;
    cell.attentive = true;
    cell.stopCause = cause;
    if (cell.tasks != null) {
      cell.tasks.cancelOthers();
    }
    Family.stopChildren(cell);
  }

  private static <M> Step start(Cell<M> cell, Turn turn) {
    if (cell.tasks != null && cell.isRaised(Signals.STOP)) {
      // The stop came before there was a turn to cancel.
      turn.cancel();
    }
    try {
      cell.service.onStart(cell.context);
    } catch (Throwable failure) {
      Supervisor.failed(cell, turn, failure, null);
    }
    cell.phase = cell.phase == NEW ? RUNNING : cell.phase;
    return Step.AGAIN;
  }

  private static Step run(Cell<?> cell) {
    Keeper keeper = cell.home.keeper();
    Tasks tasks = cell.tasks;
    Belongings own = cell.belongings;
    boolean drained =
        cell.isRaised(Signals.DRAIN)
            && cell.backlog() == 0
            && (own == null || !own.stash.hasReturned());
    if (cell.isRaised(Signals.STOP)
        || (keeper != null && !keeper.mayRun())
        || (drained && (tasks == null || !tasks.hasHandlers()))) {
      beginEnd(cell, cell.home.services().isClosing() ? StopCause.SHUTDOWN : StopCause.REQUESTED);
      return Step.AGAIN;
    }
    if (drained || (tasks != null && tasks.isAtHandlerLimit())) {
      return Step.WAIT;
    }
    cell.attentive = keeper != null || tasks != null || (own != null && own.timers.watchesIdle());
    return Step.HANDLE;
  }

  private static <M> Step finish(Cell<M> cell, Turn turn) {
    if (Family.awaitChildren(cell) || (cell.tasks != null && cell.tasks.hasOthers())) {
      return Step.WAIT;
    }
    cell.phase = STOPPING;
    runOnStop(cell, turn);
    if (cell.belongings != null) {
      cell.belongings.endInstance();
    }
    if (cell.stopCause != StopCause.RESTART) {
      return terminate(cell);
    }
    cell.phase = PAUSED;
    return Step.AGAIN;
  }

  private static <M> void runOnStop(Cell<M> cell, Turn turn) {
    if (cell.tasks != null) {
      turn.shield(true);
    }
    try {
      cell.service.onStop(cell.context);
    } catch (Throwable failure) {
      cell.context.log().error("onStop of {} threw", cell.label(), failure);
    }
    if (cell.tasks != null) {
      turn.shield(false);
    }
  }

  private static <M> Step restart(Cell<M> cell, Turn turn) {
    if (cell.isRaised(Signals.STOP) || cell.stopCause != StopCause.RESTART) {
      return terminate(cell);
    }
    if (cell.belongings().supervisor.isBackingOff()) {
      return Step.WAIT;
    }
    try {
      cell.service = Services.instantiate(cell.spec);
      cell.behavior = cell.service;
      cell.phase = NEW;
    } catch (Throwable failure) {
      Supervisor.failed(cell, turn, failure, null);
    }
    return Step.AGAIN;
  }

  private static Step terminate(Cell<?> cell) {
    Services services = cell.home.services();
    if (cell.spec.key().isPresent()) {
      services.names.release(cell.spec.key().get().name(), cell.address());
    }
    Belongings own = cell.belongings;
    while (own != null && own.stash.hasReturned()) {
      dispose(cell, own.stash.next());
    }
    Keeper keeper = cell.home.keeper();
    if (keeper != null) {
      keeper.ending();
    }
    cell.close(left -> dispose(cell, left));
    if (own != null) {
      own.endService();
    }
    cell.depart();
    cell.home.runner().release();
    forgetInstance(cell);
    if (keeper != null) {
      keeper.ended();
    }
    if (cell.parent == null) {
      services.rootEnded(cell);
    } else {
      Family.leave(cell.parent, cell);
    }
    return Step.GONE;
  }

  private static void dispose(Cell<?> cell, Envelope left) {
    Keeper keeper = cell.home.keeper();
    if (keeper == null || left instanceof Signal || !keeper.reclaim(left)) {
      Delivery.refuse(cell, left, Push.CLOSED);
    }
  }

  /** A handle may outlive its service by far, and must not keep its state alive. */
  private static <M> void forgetInstance(Cell<M> cell) {
    cell.service = (context, message) -> {};
    cell.behavior = cell.service;
    cell.belongings = null;
  }
}
