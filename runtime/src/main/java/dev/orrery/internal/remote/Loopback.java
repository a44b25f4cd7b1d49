package dev.orrery.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Tracer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has a test's node encode and decode each message and answer, as if it went to another node. What
 * cannot travel ends as it would there. For any thread.
 *
 * @param application the application's own tracer, whose place this takes
 */
public record Loopback(Remoting remoting, @Nullable Tracer application) implements Tracer {
  public static void install(Remoting remoting) {
    remoting.loopback = true;
    remoting.messaging.instruments().traceWith(new Loopback(remoting, null));
  }

  /** A reply that came out of a copy. */
  record CopyingReply<R>(Call<R> call, WireType<R> type) implements Reply<R> {
    @Override
    public void complete(R answer) {
      requireNonNull(answer, "An answer cannot be null: use Optional");
      copy(
          type,
          answer,
          call::complete,
          why -> {
            call.reportLost(answer, why);
            call.abort(
                new Failure(why.reason(), true, "its answer cannot travel: " + why.detail()));
          });
    }

    @Override
    public void fail(Throwable exception) {
      call.fail(exception);
    }
  }

  @Override
  public void send(
      Envelope envelope, Object through, Class<?> protocol, Consumer<Envelope> deliver) {
    if (Tracer.isRuntimes(envelope.message())) {
      deliver.accept(envelope);
    } else {
      sendCopy(
          Letter.of(envelope), through, protocol, copy -> deliver.accept(copy.traced(capture())));
    }
  }

  @SuppressWarnings("unchecked") // The message came through a handle of that protocol.
  private <P> void sendCopy(
      Letter letter, Object through, Class<P> protocol, Consumer<Letter> deliver) {
    Consumer<Failure> refuse = why -> remoting.deadLetters.report(letter, through, why);
    WireType<P> type;
    try {
      type = remoting.codecs.of(protocol);
    } catch (CodecException e) {
      refuse.accept(new Failure(Reason.UNENCODABLE, false, String.valueOf(e.getMessage())));
      return;
    }
    copy(type, (P) letter.message(), message -> deliver.accept(holding(message, letter)), refuse);
  }

  private static Letter holding(Object message, Letter like) {
    Letter letter = new Letter(message);
    Caller sender = Letter.sender(like);
    return sender != null ? letter.sentBy(sender) : letter.askedBy(like.caller(), like.chain());
  }

  private static <T> void copy(
      WireType<T> type, T value, Consumer<T> use, Consumer<Failure> refuse) {
    Reason reason = Reason.UNENCODABLE;
    T copy;
    try {
      byte[] bytes = type.encode(value);
      if (bytes.length > Remoting.MAX_BYTES) {
        refuse.accept(new Failure(Reason.TOO_LARGE, false, Remoting.tooLarge("value", bytes)));
        return;
      }
      reason = Reason.UNDECODABLE;
      copy = type.decode(bytes);
    } catch (CodecException e) {
      refuse.accept(new Failure(reason, false, String.valueOf(e.getMessage())));
      return;
    }
    use.accept(copy);
  }

  @Override
  public @Nullable String capture() {
    return application == null ? null : application.capture();
  }

  @Override
  public Scope enter(String trace, Target<?> recipient, Object message) {
    return requireNonNull(application).enter(trace, recipient, message);
  }

  @Override
  public Tracer replacedBy(Tracer next) {
    return new Loopback(remoting, next);
  }
}
