package dev.orrery.cluster.internal.link;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Looks into frames, for tests in any package. */
public final class Frames {
  private Frames() {}

  /** Matches each frame of records that it has been shown before. */
  public static Predicate<byte[]> resends() {
    Set<List<Long>> seen = new HashSet<>();
    return bytes -> {
      Frame frame = header(bytes);
      return hasRecords(bytes)
          && !seen.add(List.of(frame.from(), frame.to(), frame.epoch(), frame.sequence()));
    };
  }

  static boolean hasRecords(byte[] bytes) {
    return header(bytes).kind() == Frame.DATA && bytes.length > Frame.HEADER_BYTES;
  }

  static Frame header(byte[] bytes) {
    try {
      return Frame.read(ByteBuffer.wrap(bytes));
    } catch (BadFrameException e) {
      throw new AssertionError(e);
    }
  }
}
