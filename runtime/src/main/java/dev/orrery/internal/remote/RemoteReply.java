package dev.orrery.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.NoAnswer;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.network.Capability;
import org.jspecify.annotations.Nullable;

/** A reply that came in a message. It answers the caller's node directly, wherever it has been. */
final class RemoteReply<R> implements Reply<R> {
  final RemoteCaller caller;
  private final WireType<R> type;

  RemoteReply(RemoteCaller caller, WireType<R> type) {
    this.caller = caller;
    this.type = type;
  }

  @Override
  @SuppressWarnings("unchecked") // That wire type takes any object.
  public void complete(R given) {
    R answer =
        type instanceof NoAnswer none
            ? (R) none
            : requireNonNull(given, "An answer cannot be null: use Optional");
    Encoded body;
    try {
      body = Encoded.of(type, answer);
    } catch (CodecException e) {
      giveUp(answer, Reason.UNENCODABLE, "its answer cannot be sent: " + e.getMessage());
      return;
    }
    if (body.bytes.length > Remoting.MAX_BYTES) {
      body.withdrawStreams();
      giveUp(answer, Reason.TOO_LARGE, Remoting.tooLarge("answer", body.bytes));
    } else {
      caller.remoting.passOn(body.callers, null, caller.node);
      send(Kind.ANSWER, body, answer);
    }
  }

  @Override
  public void fail(Throwable exception) {
    send(Kind.FAILURE, Encoded.plain(caller.encode(Failure.thrown(exception), true)), exception);
  }

  private void send(byte kind, Encoded body, Object answer) {
    if (caller.node.equals(caller.remoting.messaging.node())) {
      report(answer, Reason.LATE_REPLY, false, "it had ended");
      return;
    }
    noteAnswered();
    caller.remoting.network.send(
        caller.node,
        new Outgoing(kind, caller.id, Outgoing.NOTHING, body.bytes) {
          @Override
          public @Nullable Capability needs() {
            return body.needs();
          }

          @Override
          public void lost(Reason reason, boolean mayHaveArrived, String detail) {
            if (!mayHaveArrived) {
              body.withdrawStreams();
            }
            if (reason == Reason.UNENCODABLE) {
              giveUp(answer, reason, "its answer cannot be sent: " + detail);
            } else {
              report(answer, reason, mayHaveArrived, detail);
            }
          }
        });
  }

  private void giveUp(Object answer, Reason reason, String detail) {
    report(answer, reason, false, detail);
    if (!caller.node.equals(caller.remoting.messaging.node())) {
      caller.abort(new Failure(reason, true, detail));
    }
  }

  private void report(Object answer, Reason reason, boolean mayHaveArrived, String detail) {
    caller.remoting.deadLetters.report(
        new Envelope(answer), caller, reason, mayHaveArrived, detail);
  }

  /** If this answers the letter in hand, the handler's later calls are no part of its chain. */
  private void noteAnswered() {
    Turn turn = Turn.current();
    if (turn != null
        && turn.work() instanceof Letter letter
        && letter.caller() instanceof RemoteCaller asker
        && asker.id == caller.id
        && asker.node.equals(caller.node)) {
      asker.noteAnswered();
    }
  }

  @Override
  public String toString() {
    return "reply to " + caller;
  }
}
