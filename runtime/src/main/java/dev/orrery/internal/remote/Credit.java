package dev.orrery.internal.remote;

import dev.orrery.internal.address.Bytes;
import java.nio.ByteBuffer;

/**
 * How far a stream's source may go, counted from the stream's start. It may send another item while
 * it is below both.
 */
record Credit(long items, long bytes) {
  /** Added to each item's bytes, so that the bound also holds for tiny ones. */
  private static final int ITEM_OVERHEAD_BYTES = 64;

  static long cost(byte[] item) {
    return (long) item.length + ITEM_OVERHEAD_BYTES;
  }

  static Credit read(ByteBuffer in) {
    return new Credit(in.getLong(), in.getLong());
  }

  Bytes writeTo(Bytes out) {
    return out.putLong(items).putLong(bytes);
  }
}
