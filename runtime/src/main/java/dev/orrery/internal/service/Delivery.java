package dev.orrery.internal.service;

import dev.orrery.Reason;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.mailbox.Mailbox;
import dev.orrery.internal.mailbox.Mailbox.Push;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Senders;
import dev.orrery.internal.message.Tracer;
import org.jspecify.annotations.Nullable;

/** The way in and out of a mailbox for all that is more than a plain local {@code tell}. */
final class Delivery {
  private Delivery() {}

  /** For any thread. */
  static void enqueue(Cell<?> cell, Letter letter) {
    Caller caller = letter.caller();
    String cycle = cell.tasks == null ? null : cell.tasks.cycleClosedBy(letter.chain());
    if (cycle != null) {
      cell.refuse(letter, Reason.CYCLE, "each waits for the next: " + cycle);
    } else if (caller != null && Letter.isPatient(letter)) {
      enqueueSend(cell, letter, caller);
    } else {
      cell.settle(letter, cell.push(letter, cell.home.capacity()));
    }
  }

  private static void enqueueSend(Cell<?> cell, Letter letter, Caller sender) {
    int capacity = cell.home.capacity();
    int room = capacity == Mailbox.UNBOUNDED ? cell.post().settings().sendThreshold() : capacity;
    Push result = cell.push(letter, room);
    if (result == Push.FULL) {
      Senders senders = cell.senders();
      synchronized (senders) {
        senders.expect();
        result = cell.push(letter, Mailbox.UNBOUNDED);
        if (result != Push.CLOSED) {
          senders.add(sender, letter.number() - room);
        }
      }
      senders.admit(cell.taken());
    } else if (result != Push.CLOSED) {
      sender.admit();
    }
    cell.settle(letter, result);
  }

  /** For any thread. */
  static void refuse(Cell<?> cell, Envelope envelope, Push why) {
    if (envelope instanceof Signal signal) {
      signal.dropped();
    } else if (why == Push.FULL) {
      String detail =
          "the mailbox of %s holds its capacity of %d; use send to wait for room"
              .formatted(cell.label(), cell.home.capacity());
      cell.refuse(envelope, Reason.MAILBOX_FULL, detail);
    } else {
      cell.refuse(envelope, Reason.STOPPED, cell.label() + " has stopped");
    }
  }

  /** Handles an envelope in this turn, or in a task of its own if the service is re-entrant. */
  static void dispatch(Cell<?> cell, Envelope envelope, Turn turn) {
    if (cell.tasks != null && cell.home.isReentrant()) {
      cell.tasks.startHandler(turn, task -> handleUnlessEnding(cell, envelope, task));
    } else {
      handle(cell, envelope, turn);
    }
  }

  /** A task that was ahead in line may have ended the instance, and then the message goes back. */
  private static void handleUnlessEnding(Cell<?> cell, Envelope envelope, Turn task) {
    if (task.isCancelled()) {
      cell.belongings().stash.putBack(envelope);
    } else {
      handle(cell, envelope, task);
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

  @SuppressWarnings("unchecked") // Handles, adapters and decoders give only an M.
  private static <M> void handle(Cell<M> cell, Envelope envelope, Turn turn) {
    Letter letter = envelope instanceof Letter l ? l : null;
    Object message = envelope.message();
    Tracer.Scope scope = null;
    Throwable failure = null;
    try {
      message = open(cell, envelope);
      if (message != null) {
        turn.addHandled(1);
        turn.work(letter);
        scope = letter == null ? null : cell.post().enterTrace(letter, cell, message);
        cell.behavior.receive(cell.context, (M) message);
      }
    } catch (Throwable thrown) {
      failure = thrown;
    }
    turn.work(null);
    if (scope != null) {
      scope.exit(failure);
    }
    if (message != null && cell.belongings != null) {
      cell.belongings.timers.noteMessage();
    }
    if (failure != null) {
      Caller caller = letter == null ? null : letter.caller();
      if (caller != null) {
        caller.abort(
            turn.isCancelled()
                ? new Failure(Reason.STOPPED, true, cell.label() + " was stopped while it waited")
                : Failure.thrown(failure));
      }
      Supervisor.failed(cell, turn, failure, message);
    }
  }

  private static @Nullable Object open(Cell<?> cell, Envelope envelope) throws Throwable {
    if (envelope instanceof Signal signal) {
      return signal.open();
    }
    if (!(envelope instanceof Letter letter)) {
      return envelope.message();
    }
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
