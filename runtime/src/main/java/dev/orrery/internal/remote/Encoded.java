package dev.orrery.internal.remote;

import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Letter;
import java.util.ArrayList;
import java.util.List;

/** A message or answer as bytes, and the callers whose replies travel in them. */
final class Encoded {
  /** A codec knows nothing of its value's way, so the replies that it writes are noted here. */
  private static final ThreadLocal<List<Caller>> WRITTEN = ThreadLocal.withInitial(ArrayList::new);

  final byte[] bytes;
  final List<Caller> callers;

  private Encoded(byte[] bytes, List<Caller> callers) {
    this.bytes = bytes;
    this.callers = callers;
  }

  static <T> Encoded of(WireType<T> type, T value) throws CodecException {
    List<Caller> written = WRITTEN.get();
    // Not 0 if this is a message that a codec sends while it encodes another.
    int start = written.size();
    try {
      byte[] bytes = type.encode(value);
      int end = written.size();
      return new Encoded(
          bytes, end == start ? List.of() : List.copyOf(written.subList(start, end)));
    } finally {
      while (written.size() > start) {
        written.removeLast();
      }
    }
  }

  /** A letter that came over a link, and goes on unread. */
  static Encoded passedOn(Letter letter) {
    Caller caller = letter.caller();
    return new Encoded((byte[]) letter.message(), caller == null ? List.of() : List.of(caller));
  }

  static void noteWritten(Caller caller) {
    WRITTEN.get().add(caller);
  }
}
