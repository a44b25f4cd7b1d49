package dev.orrery.internal.message;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.internal.dispatch.UserCode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a call ended. It becomes an exception only on the thread that learns of it.
 *
 * @param classes the names of the cause's class and superclasses; a link carries only these
 */
public record Failure(
    Reason reason,
    boolean mayHaveArrived,
    String detail,
    @Nullable Throwable cause,
    List<String> classes) {
  /** What a stream tells a subscriber that is not its first, or comes late. */
  public static final Failure STREAM_GONE =
      new Failure(
          Reason.STOPPED,
          false,
          "it has had its one subscriber, or had none within orrery.node.streams.subscribe-timeout");

  public Failure(Reason reason, boolean mayHaveArrived, String detail, @Nullable Throwable cause) {
    this(reason, mayHaveArrived, detail, cause, classesOf(cause));
  }

  public Failure(Reason reason, boolean mayHaveArrived, String detail) {
    this(reason, mayHaveArrived, detail, null);
  }

  /** A handler threw this, or failed its reply with it. */
  public static Failure thrown(Throwable exception) {
    return new Failure(Reason.FAILED, true, UserCode.describe(exception), exception);
  }

  public Failure as(Reason other) {
    return new Failure(other, mayHaveArrived, detail, cause, classes);
  }

  /** The exception for whoever was doing this, such as "The call to a/1". */
  public CallException toException(String what) {
    String text = what + " failed (" + reason + "): " + detail;
    CallException exception = new CallException(reason, mayHaveArrived, text, cause);
    ThrownClasses.set(exception, classes);
    return exception;
  }

  public static List<String> classesOf(@Nullable Throwable cause) {
    return cause == null
        ? List.of()
        : Stream.<Class<?>>iterate(
                cause.getClass(), type -> type != Object.class, Class::getSuperclass)
            .map(Class::getName)
            .toList();
  }
}
