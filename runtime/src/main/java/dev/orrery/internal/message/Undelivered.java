package dev.orrery.internal.message;

import dev.orrery.DeadLetter;
import dev.orrery.Reason;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A dead letter.
 *
 * @param content gives the message; decoding one is left to the listener who asks for it
 * @param type names the message without running its code
 * @param target the recipient with its name, or its type and id
 */
public record Undelivered(
    Supplier<Optional<Object>> content,
    String type,
    String recipient,
    String target,
    Reason reason,
    boolean mayHaveArrived,
    String detail,
    Instant time)
    implements DeadLetter {
  @Override
  public Optional<Object> message() {
    return content.get();
  }

  Undelivered withoutMessage() {
    return new Undelivered(
        Optional::empty, type, recipient, target, reason, mayHaveArrived, detail, time);
  }

  @Override
  public String toString() {
    String doubt = mayHaveArrived ? ", may have arrived" : "";
    return type + " for " + target + " (" + reason + doubt + "): " + detail;
  }
}
