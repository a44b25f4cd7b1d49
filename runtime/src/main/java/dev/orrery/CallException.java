package dev.orrery;

import org.jspecify.annotations.Nullable;

/** A call, send or wait ended without its answer. */
public final class CallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why it failed. */
  private final Reason reason;

  /** Whether the receiver may have handled the message. */
  private final boolean mayHaveArrived;

  /** Makes one; an application needs this only to fake a failure in a test. */
  public CallException(
      Reason reason, boolean mayHaveArrived, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.mayHaveArrived = mayHaveArrived;
  }

  /** Why it failed. */
  public Reason reason() {
    return reason;
  }

  /** False if the message was certainly not handled and never will be, so a retry is safe. */
  public boolean mayHaveArrived() {
    return mayHaveArrived;
  }
}
