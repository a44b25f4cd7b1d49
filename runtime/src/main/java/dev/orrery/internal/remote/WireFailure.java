package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.message.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Why a call or a stream failed, as it crosses a link.
 *
 * @param isReply whether the callee gave it as its reply, so that it is a dead letter if it is late
 */
record WireFailure(Failure failure, boolean isReply) {
  private static final int MAX_DETAIL = 4096;
  private static final int MAX_CLASSES = 32;

  static WireFailure read(ByteBuffer in) {
    String name = Bytes.text(in);
    boolean mayHaveArrived = in.get() != 0;
    boolean isReply = in.get() != 0;
    String detail = Bytes.text(in);
    // A later release may know more reasons.
    Reason reason =
        Arrays.stream(Reason.values())
            .filter(known -> known.name().equals(name))
            .findAny()
            .orElse(Reason.FAILED);
    return new WireFailure(
        new Failure(reason, mayHaveArrived, detail, null, classes(in, detail)), isReply);
  }

  byte[] toBytes(boolean withClasses) {
    String detail = failure.detail();
    Bytes out =
        new Bytes()
            .putText(failure.reason().name())
            .putByte(failure.mayHaveArrived() ? 1 : 0)
            .putByte(isReply ? 1 : 0)
            .putText(detail.substring(0, Math.min(MAX_DETAIL, detail.length())));
    if (withClasses) {
      failure.classes().stream().limit(MAX_CLASSES).forEach(out::putText);
    }
    return out.toArray();
  }

  /** Release 0.1.0 sends none, but its detail is the exception's {@code toString}. */
  private static List<String> classes(ByteBuffer in, String detail) {
    List<String> classes = new ArrayList<>();
    while (in.hasRemaining() && classes.size() < MAX_CLASSES) {
      classes.add(Bytes.text(in));
    }
    return classes.isEmpty() ? List.of(detail.split(":", 2)[0]) : classes;
  }
}
