package dev.orrery.internal.message;

import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An envelope that carries more than a message. Its sender fills it in before it is delivered. */
public final class Letter extends Envelope {
  /** Reads the bytes of a message from another node. */
  public interface Decoder {
    Object decode(byte[] bytes, Class<?> protocol) throws CodecException;
  }

  private @Nullable Caller caller;
  private boolean sent;
  private @Nullable Chain chain;
  private @Nullable String trace;
  private @Nullable String key;
  private @Nullable Decoder decoder;
  private @Nullable Adaptation adaptation;
  private @Nullable Object opened;

  /** How an adapter's message becomes one of its service's. */
  public record Adaptation(Class<?> protocol, Function<Object, @Nullable Object> translate) {}

  public Letter(Object message) {
    super(message);
  }

  /** The envelope as a letter; a plain one is replaced. */
  public static Letter of(Envelope envelope) {
    return envelope instanceof Letter letter ? letter : new Letter(envelope.message());
  }

  /** An envelope with the same contents that can enter another mailbox. */
  public static Envelope copy(Envelope envelope) {
    if (!(envelope instanceof Letter letter)) {
      return new Envelope(envelope.message());
    }
    Letter copy = new Letter(letter.message());
    copy.caller = letter.caller;
    copy.sent = letter.sent;
    copy.chain = letter.chain;
    copy.trace = letter.trace;
    copy.key = letter.key;
    copy.decoder = letter.decoder;
    copy.adaptation = letter.adaptation;
    return copy;
  }

  /** Who waits for room, if it came by {@code send}, and so passes every bound. */
  public static @Nullable Caller sender(Envelope envelope) {
    return envelope instanceof Letter letter && letter.sent ? letter.caller : null;
  }

  /** Who waits for an answer, if it is an ask or a call. */
  public static @Nullable Caller asker(Envelope envelope) {
    return envelope instanceof Letter letter && !letter.sent ? letter.caller : null;
  }

  /** Part of an ask or call. */
  public Letter askedBy(@Nullable Caller asker, @Nullable Chain waitingCalls) {
    caller = asker;
    chain = waitingCalls;
    return this;
  }

  /** A send, whose sender waits to be {@linkplain Caller#admit admitted}. */
  public Letter sentBy(Caller sender) {
    caller = sender;
    sent = true;
    return this;
  }

  public Letter traced(@Nullable String context) {
    trace = context;
    return this;
  }

  /** For an entity with this id, or the member of a group that this key picks. */
  public Letter keyed(@Nullable String id) {
    key = id;
    return this;
  }

  /** The message is still the bytes that came over a link. */
  public Letter encoded(Decoder reader) {
    decoder = reader;
    return this;
  }

  public Letter adapted(Adaptation how) {
    adaptation = how;
    return this;
  }

  public @Nullable Caller caller() {
    return caller;
  }

  public @Nullable Chain chain() {
    return chain;
  }

  public @Nullable String trace() {
    return trace;
  }

  public @Nullable String key() {
    return key;
  }

  public @Nullable Adaptation adaptation() {
    return adaptation;
  }

  /** The message as its handler got it, once it has. */
  public Object opened() {
    return opened == null ? message() : opened;
  }

  public void opened(@Nullable Object message) {
    opened = message;
  }

  public boolean isEncoded() {
    return decoder != null;
  }

  /** The message as it was sent. Decoding runs user code, so this is for the receiver's turn. */
  public Object decode(Class<?> protocol) throws CodecException {
    if (decoder == null) {
      return message();
    }
    return decoder.decode((byte[]) message(), adaptation == null ? protocol : adaptation.protocol);
  }
}
