package dev.orrery.internal.remote;

import dev.orrery.Registration;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.network.Capability;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message or answer as bytes, with the replies and streams that travel in them. */
final class Encoded {
  private record Written(List<Caller> callers, List<Registration> streams) {}

  /** A codec knows nothing of its value's way, so the references that it writes are noted here. */
  private static final ThreadLocal<Written> WRITTEN =
      ThreadLocal.withInitial(() -> new Written(new ArrayList<>(), new ArrayList<>()));

  final byte[] bytes;
  final List<Caller> callers;
  private final List<Registration> streams;

  private Encoded(byte[] bytes, List<Caller> callers, List<Registration> streams) {
    this.bytes = bytes;
    this.callers = callers;
    this.streams = streams;
  }

  static <T> Encoded of(WireType<T> type, T value) throws CodecException {
    Written written = WRITTEN.get();
    // Not 0 if this is a message that a codec sends while it encodes another.
    int callers = written.callers.size();
    int streams = written.streams.size();
    try {
      byte[] bytes = type.encode(value);
      return new Encoded(bytes, cut(written.callers, callers), cut(written.streams, streams));
    } catch (Throwable e) {
      var unused = cut(written.callers, callers);
      cut(written.streams, streams).forEach(Registration::close);
      throw e;
    }
  }

  static Encoded plain(byte[] bytes) {
    return new Encoded(bytes, List.of(), List.of());
  }

  /** A letter that came over a link, and goes on unread. */
  static Encoded passedOn(Letter letter) {
    Caller caller = letter.caller();
    return new Encoded(
        (byte[]) letter.message(), caller == null ? List.of() : List.of(caller), List.of());
  }

  static void noteWritten(Caller caller) {
    WRITTEN.get().callers.add(caller);
  }

  /** Closing the registration takes back the stream's offer. */
  static void noteStream(Registration offer) {
    WRITTEN.get().streams.add(offer);
  }

  /** What a peer needs in order to read it. */
  @Nullable Capability needs() {
    return streams.isEmpty() ? null : Capability.STREAMS;
  }

  /** For bytes that will never arrive, so nobody can subscribe. */
  void withdrawStreams() {
    streams.forEach(Registration::close);
  }

  private static <T> List<T> cut(List<T> list, int start) {
    if (list.size() == start) {
      return List.of();
    }
    List<T> tail = list.subList(start, list.size());
    List<T> copy = List.copyOf(tail);
    tail.clear();
    return copy;
  }
}
