package dev.orrery;

import dev.orrery.internal.message.Failure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call, send or wait ended without its answer. */
public final class CallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why it failed. */
  private final Reason reason;

  /** Whether the receiver may have handled the message. */
  private final boolean mayHaveArrived;

  /** The names of the class and superclasses of what was thrown. */
  private final String[] classes;

  /** Makes one; an application needs this only to fake a failure in a test. */
  public CallException(
      Reason reason, boolean mayHaveArrived, String message, @Nullable Throwable cause) {
    this(reason, mayHaveArrived, message, cause, Failure.classesOf(cause));
  }

  /** Makes one whose {@link #failedWith} matches these names of classes, whatever its cause. */
  public CallException(
      Reason reason,
      boolean mayHaveArrived,
      String message,
      @Nullable Throwable cause,
      List<String> classes) {
    super(message, cause);
    this.classes = classes.toArray(String[]::new);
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

  /**
   * Whether the handler threw, or failed its reply with, an exception of this class or a subclass.
   * Unlike {@link #getCause}, it answers the same for a callee on another node: it compares names,
   * and loads nothing. From a node of release 0.1.0, only the exact class matches.
   */
  public boolean failedWith(Class<? extends Throwable> type) {
    return List.of(classes).contains(type.getName());
  }
}
