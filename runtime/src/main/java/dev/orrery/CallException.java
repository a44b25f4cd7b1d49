package dev.orrery;

import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.ThrownClasses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call, send or wait ended without its answer. */
public final class CallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  static {
    ThrownClasses.keptIn(
        new ThrownClasses.Field() {
          @Override
          public List<String> get(CallException exception) {
            return List.of(exception.classes);
          }

          @Override
          public void set(CallException exception, List<String> classes) {
            exception.classes = classes.toArray(String[]::new);
          }
        });
  }

  /** Why it failed. */
  private final Reason reason;

  /** Whether the receiver may have handled the message. */
  private final boolean mayHaveArrived;

  /** The names of the class and superclasses of what was thrown. */
  private String[] classes;

  /** Makes one; an application needs this only to fake a failure in a test. */
  public CallException(
      Reason reason, boolean mayHaveArrived, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.classes = Failure.classesOf(cause).toArray(String[]::new);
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
