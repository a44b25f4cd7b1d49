package dev.orrery.internal.message;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.internal.dispatch.UserCode;
import org.jspecify.annotations.Nullable;

/** Why a call ended. It becomes an exception only on the thread that learns of it. */
public record Failure(
    Reason reason, boolean mayHaveArrived, String detail, @Nullable Throwable cause) {
  public Failure(Reason reason, boolean mayHaveArrived, String detail) {
    this(reason, mayHaveArrived, detail, null);
  }

  /** A handler threw this, or failed its reply with it. */
  public static Failure thrown(Throwable exception) {
    return new Failure(Reason.FAILED, true, UserCode.describe(exception), exception);
  }

  public Failure as(Reason other) {
    return new Failure(other, mayHaveArrived, detail, cause);
  }

  /** The exception for whoever was doing this, such as "The call to a/1". */
  public CallException toException(String what) {
    String text = what + " failed (" + reason + "): " + detail;
    return new CallException(reason, mayHaveArrived, text, cause);
  }
}
