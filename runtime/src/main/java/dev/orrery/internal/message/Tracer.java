package dev.orrery.internal.message;

import dev.orrery.DeadLetter;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries a trace from a sender to the handler, as text. The runtime needs no tracing library. The
 * methods with defaults are for the test kits, which follow a message more closely.
 */
public interface Tracer {
  /** The calling thread's trace, or null if it is in none. */
  @Nullable String capture();

  /** Continues a trace on this thread, while the recipient handles the message. */
  Scope enter(String trace, Target<?> recipient, Object message);

  /** The handling of one message. */
  interface Scope {
    void exit(@Nullable Throwable failure);
  }

  /** Takes a message from its sender, who sent it through that handle or topic, and delivers it. */
  default void send(
      Envelope envelope, Object through, Class<?> protocol, Consumer<Envelope> deliver) {
    String trace = capture();
    deliver.accept(trace == null ? envelope : Letter.of(envelope).traced(trace));
  }

  /** As {@link #enter}, for a message with no trace, such as a timer's. */
  default @Nullable Scope enterUntraced(Target<?> recipient, Object message) {
    return null;
  }

  /** The notice in hand has led the recipient to this message in the journal. */
  default void fetched(Target<?> recipient, Object message) {}

  /** A message has come over a link. */
  default void arrived(String trace) {}

  /** The message in hand is put aside, and will be handled again. */
  default void stashed(String trace) {}

  /** A message has become a dead letter. */
  default void reported(@Nullable String trace, DeadLetter letter) {}

  /** What is to trace from now on, when the application installs that one. */
  default Tracer replacedBy(Tracer next) {
    return next;
  }

  /** Whether this passes between the runtime's own services, and so means nothing to a test. */
  static boolean isRuntimes(Object message) {
    Class<?> type = message.getClass();
    return message instanceof Hint
        || (type.getPackageName().startsWith("dev.orrery.internal.")
            && type.getProtectionDomain() == Tracer.class.getProtectionDomain());
  }
}
