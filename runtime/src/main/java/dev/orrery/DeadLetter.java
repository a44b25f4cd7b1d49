package dev.orrery;

import java.time.Instant;
import java.util.Optional;

/** The report of a message that was not handled, made on the node that found out. Immutable. */
public interface DeadLetter {
  /** The message; empty if it came from another node and could not be decoded. */
  Optional<Object> message();

  /** Where it was going, as that handle prints. */
  String recipient();

  /** Why it was not handled. */
  Reason reason();

  /** True if its link ended before it was acknowledged, so that it may have been handled. */
  boolean mayHaveArrived();

  /** The cause in words, with the setting or call that avoids it where there is one. */
  String detail();

  /** When the node found out. */
  Instant time();
}
