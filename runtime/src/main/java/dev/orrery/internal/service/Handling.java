package dev.orrery.internal.service;

import dev.orrery.Reason;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Tracer;
import org.jspecify.annotations.Nullable;

/** Opens and handles all that is more than a plain local {@code tell}. It has no state. */
final class Handling {
  private Handling() {}

  /** Handles an envelope in this turn, or in a task of its own if the service is re-entrant. */
  static void dispatch(Cell<?> cell, Envelope envelope, Turn turn) {
    Tasks tasks = cell.instance.tasks();
    if (tasks != null && cell.setup.isReentrant()) {
      tasks.startHandler(turn, task -> handleUnlessEnding(cell, envelope, task));
    } else {
      handleUnlessExpired(cell, envelope, turn);
    }
  }

  static String describe(@Nullable Envelope envelope) {
    if (envelope == null) {
      return "a task";
    }
    return envelope instanceof Letter letter
        ? letter.opened().getClass().getName()
        : envelope.message().getClass().getName();
  }

  /** A task that was ahead in line may have ended the instance, and then the message goes back. */
  private static void handleUnlessEnding(Cell<?> cell, Envelope envelope, Turn task) {
    if (cell.mayResume(task) && !task.isCancelled()) {
      handleUnlessExpired(cell, envelope, task);
    } else if (cell.instance.hasUnstashed() || envelope instanceof Signal) {
      cell.instance.extras().stash().putBack(envelope);
    } else {
      cell.instance.extras().held().putBack(envelope);
    }
  }

  private static void handleUnlessExpired(Cell<?> cell, Envelope envelope, Turn turn) {
    Caller asker = cell.spec.skipsExpiredCalls() ? Letter.asker(envelope) : null;
    if (asker == null) {
      handle(cell, envelope, turn);
      return;
    }
    ExpiredCalls expired = cell.instance.extras().expiredCalls();
    long now = expired.now();
    if (expired.skips(asker, now, cell.backlog())) {
      String detail = "its time was up before " + cell.label() + " could answer it";
      cell.refuse(envelope, Reason.TIMEOUT, detail);
    } else {
      handle(cell, envelope, turn);
      expired.handled(asker, now);
    }
  }

  @SuppressWarnings("unchecked") // Handles, adapters and decoders give only an M.
  private static <M> void handle(Cell<M> cell, Envelope envelope, Turn turn) {
    Letter letter = envelope instanceof Letter l ? l : null;
    Object message;
    try {
      message = open(cell, envelope);
    } catch (Throwable failure) {
      failed(cell, envelope, envelope.message(), turn, UserCode.contained(failure));
      return;
    }
    if (message == null) {
      return;
    }
    turn.addHandled(1);
    turn.work(letter);
    Tracer.Scope scope = cell.messaging().instruments().enterTrace(envelope, cell, message);
    Throwable failure = cell.instance.receive(cell.setup.userCode(), (M) message);
    turn.work(null);
    if (scope != null) {
      scope.exit(failure);
    }
    Extras own = cell.instance.extrasIfAny();
    if (own != null && (!(envelope instanceof Signal signal) || signal.isActivity())) {
      own.timers().noteMessage();
    }
    if (failure != null) {
      failed(cell, envelope, message, turn, failure);
    }
  }

  private static void failed(
      Cell<?> cell, Envelope envelope, Object message, Turn turn, Throwable failure) {
    Caller asker = Letter.asker(envelope);
    Failure notStored = cell.instance.notStored();
    if (asker != null) {
      asker.abort(
          turn.isCancelled()
              ? new Failure(Reason.STOPPED, true, cell.label() + " was stopped while it waited")
              : Failure.thrown(failure));
    } else if (notStored != null) {
      cell.refuse(new Envelope(message), notStored);
    }
    cell.failed(turn, failure, message);
  }

  /** The message, or null if there is none. Codecs, adapters and a signal's function run here. */
  private static @Nullable Object open(Cell<?> cell, Envelope envelope) throws Throwable {
    if (envelope instanceof Signal signal) {
      cell.setup.userCode().enter();
      return signal.open();
    }
    if (!(envelope instanceof Letter letter)) {
      return envelope.message();
    }
    cell.setup.userCode().enter();
    Object message;
    try {
      message = letter.decode(cell.protocol());
    } catch (CodecException e) {
      cell.refuse(letter, Reason.UNDECODABLE, String.valueOf(e.getMessage()));
      return null;
    }
    Letter.Adaptation adaptation = letter.adaptation();
    message = adaptation == null ? message : adaptation.translate().apply(message);
    letter.opened(message);
    return message;
  }
}
