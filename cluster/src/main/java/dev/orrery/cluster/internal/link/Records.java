package dev.orrery.cluster.internal.link;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads the records of one epoch's data frames, and joins those that came in pieces. */
final class Records {
  static final int HEADER_BYTES = Integer.BYTES;

  /** A message of 16 MiB, and room for its envelope. */
  static final int MAX_BYTES = (16 * 1024 + 64) * 1024;

  private static final int MORE = 1 << 31;
  private static final int SUBSYSTEM_SHIFT = 24;
  private static final int LENGTH_MASK = (1 << SUBSYSTEM_SHIFT) - 1;

  /** Without a least size, empty pieces would fill the heap and never reach the limit. */
  private static final int MIN_PIECE_BYTES = 1024;

  /** Takes whole records. */
  interface Sink {
    void accept(int subsystem, ByteBuffer record);
  }

  private final List<byte[]> pieces = new ArrayList<>();
  private int piecesBytes;
  private int piecesSubsystem;

  static int header(int subsystem, int length, boolean more) {
    return (more ? MORE : 0) | subsystem << SUBSYSTEM_SHIFT | length;
  }

  /** Gives the sink each record that this body completes, and returns how many those were. */
  int read(ByteBuffer body, Sink sink) throws BadFrameException {
    int count = 0;
    int end = body.limit();
    int next = body.position();
    while (next < end) {
      int start = next + HEADER_BYTES;
      if (start > end) {
        throw new BadFrameException("a record's header is cut short");
      }
      int header = body.limit(end).getInt(next);
      int subsystem = (header & ~MORE) >>> SUBSYSTEM_SHIFT;
      next = start + (header & LENGTH_MASK);
      if (next > end) {
        throw new BadFrameException("a record is cut short");
      }
      ByteBuffer record = body.limit(next).position(start);
      if ((header & MORE) != 0) {
        if (record.remaining() < MIN_PIECE_BYTES) {
          throw new BadFrameException("a piece has only " + record.remaining() + " bytes");
        }
        keep(subsystem, record);
      } else {
        sink.accept(subsystem, pieces.isEmpty() ? record : join(subsystem, record));
        count++;
      }
    }
    return count;
  }

  private void keep(int subsystem, ByteBuffer piece) throws BadFrameException {
    if (!pieces.isEmpty() && subsystem != piecesSubsystem) {
      throw new BadFrameException("the pieces of a record name different subsystems");
    }
    if (piecesBytes + piece.remaining() > MAX_BYTES) {
      throw new BadFrameException("a record is over the limit of 16 MiB");
    }
    byte[] copy = new byte[piece.remaining()];
    piece.get(copy);
    pieces.add(copy);
    piecesBytes += copy.length;
    piecesSubsystem = subsystem;
  }

  private ByteBuffer join(int subsystem, ByteBuffer last) throws BadFrameException {
    keep(subsystem, last);
    ByteBuffer whole = ByteBuffer.allocate(piecesBytes);
    pieces.forEach(whole::put);
    pieces.clear();
    piecesBytes = 0;
    return whole.flip();
  }
}
