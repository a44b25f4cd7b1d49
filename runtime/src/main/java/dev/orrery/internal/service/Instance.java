package dev.orrery.internal.service;

import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.message.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The application's object behind a service, with the tasks and {@link Extras} that it has asked
 * for. Each call into it is here, and passes through {@link UserCode}; a method that makes one
 * returns what it threw. It is its own context, which saves each service an object. For the
 * service's own turns; other threads get recent answers.
 */
final class Instance<M> extends Context<M> {
  private final @Nullable Tasks tasks;
  private Service<M> service;
  private Service<M> behavior;
  private @Nullable Extras extras;

  /** What is left of a service. A handle may outlive it by far, and must not keep its state. */
  private record Stopped<M>(@Nullable Failure cause) implements Service<M> {
    @Override
    public void receive(ServiceContext<M> context, M message) {}
  }

  Instance(Cell<M> cell, Service<M> service) {
    super(cell);
    this.service = service;
    behavior = service;
    tasks = cell.setup.mayBlock() ? cell.setup.spawner().newTasks(cell) : null;
  }

  /** Makes a fresh instance. */
  @Nullable Throwable renew() {
    extras().supervisor().forgetFailure();
    return userCode()
        .run(
            () -> {
              service = Spawner.instantiate(cell.spec);
              behavior = service;
            });
  }

  boolean isRecovered() {
    return !(service instanceof Durable durable) || durable.isRecovered();
  }

  /** After an attempt that failed, the next is made when the back-off ends or a call comes. */
  boolean isRecoveryDue() {
    holdMessages();
    return !isBackingOff() || extras().held().hasCalls();
  }

  /** One attempt, which may find that it has to wait for its turn. */
  @Nullable Throwable recover() {
    return userCode().run(() -> ((Durable) service).recover(this, cell::nudge));
  }

  void pauseRecovery() {
    if (service instanceof Durable durable) {
      durable.pauseRecovery();
    }
  }

  /** Why the message in hand was not stored, if that is what made its handler throw. */
  @Nullable Failure notStored() {
    return service instanceof Durable durable ? durable.notStored() : null;
  }

  boolean isOutage(Throwable failure) {
    return service instanceof Durable durable && durable.isOutage(failure);
  }

  @Nullable Throwable start(Turn turn, boolean stopped) {
    if (extras != null) {
      extras.supervisor().cancelBackOff();
      extras.held().release();
    }
    if (stopped && tasks != null) {
      // The stop came before there was a turn to cancel.
      turn.cancel();
    }
    return userCode().run(() -> service.onStart(this));
  }

  @Nullable Throwable receive(UserCode door, M message) {
    return door.receive(behavior, this, message);
  }

  /** Runs {@code onStop}, and ends what does not outlive an instance. */
  void finish(Turn turn) {
    if (tasks != null) {
      turn.shield(true);
    }
    Throwable failure = userCode().run(() -> service.onStop(this));
    if (tasks != null) {
      turn.shield(false);
    }
    if (failure != null) {
      extras().supervisor().failedToStop(failure);
    }
    if (extras != null) {
      extras.endInstance();
    }
  }

  /** At the service's end; returns its extras, for what is left in them. */
  @Nullable Extras forget() {
    Extras own = extras;
    service = own == null ? (context, message) -> {} : new Stopped<>(own.supervisor().asCause());
    behavior = service;
    extras = null;
    return own;
  }

  /** Why a service that has stopped did, if it failed. */
  @Nullable Failure causeOfStop() {
    return service instanceof Stopped<M> stopped ? stopped.cause : null;
  }

  void behave(Service<M> next) {
    behavior = next;
  }

  Class<?> type() {
    return service.getClass();
  }

  Extras extras() {
    Extras own = extras;
    if (own == null) {
      own = cell.setup.spawner().newExtras(cell);
      extras = own;
    }
    return own;
  }

  @Nullable Extras extrasIfAny() {
    return extras;
  }

  @Nullable Tasks tasks() {
    return tasks;
  }

  /** Whether a message needs nothing done before or after it. */
  boolean isPlain() {
    return tasks == null && (extras == null || extras.isPlain());
  }

  boolean hasUnstashed() {
    return extras != null && extras.stash().hasReturned();
  }

  /** Whether a message is stashed, in a re-entrant handler, or still to come from a pipe. */
  boolean hasMessagesInFlight() {
    Extras own = extras;
    return hasHandlers() || (own != null && (own.stash().size() > 0 || own.pipes().hasOpen()));
  }

  boolean hasHandlers() {
    return tasks != null && tasks.hasHandlers();
  }

  boolean hasOtherTasks() {
    return tasks != null && tasks.hasOthers();
  }

  boolean isAtHandlerLimit() {
    return tasks != null && tasks.isAtHandlerLimit();
  }

  void letOtherTasksRun(Turn turn) {
    if (tasks != null) {
      tasks.letOthersRun(turn);
    }
  }

  /** For any thread. */
  void cancelOtherTasks() {
    if (tasks != null) {
      tasks.cancelOthers();
    }
  }

  boolean isBackingOff() {
    return extras != null && extras.supervisor().isBackingOff();
  }

  void holdMessages() {
    if (extras != null) {
      extras.held().takeArrivals();
    }
  }

  /** What ends the present instance, if it is a failure. */
  @Nullable Throwable lastFailure() {
    return extras == null ? null : extras.supervisor().failure();
  }

  private UserCode userCode() {
    return cell.setup.userCode();
  }
}
