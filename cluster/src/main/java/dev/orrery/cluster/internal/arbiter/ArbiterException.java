package dev.orrery.cluster.internal.arbiter;

import org.jspecify.annotations.Nullable;

/** Why an arbiter did not answer, in words that an operator can act on. */
final class ArbiterException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final boolean lasting;

  private ArbiterException(String message, boolean lasting, @Nullable Throwable cause) {
    super(message, cause);
    this.lasting = lasting;
  }

  /** Something that may pass by itself, such as an outage. */
  static ArbiterException passing(String message, @Nullable Throwable cause) {
    return new ArbiterException(message, false, cause);
  }

  /** Something that a person has to mend, such as a missing permission. */
  static ArbiterException lasting(String message, @Nullable Throwable cause) {
    return new ArbiterException(message, true, cause);
  }

  boolean isLasting() {
    return lasting;
  }
}
