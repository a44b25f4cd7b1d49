package dev.orrery.internal.address;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * Writes the fields of a header: big-endian numbers, and UTF-8 text behind a 4-byte length. Reading
 * input that is cut short throws {@link BufferUnderflowException} before anything is allocated.
 */
public final class Bytes {
  private ByteBuffer buffer = ByteBuffer.allocate(64);

  public Bytes putByte(int value) {
    room(Byte.BYTES).put((byte) value);
    return this;
  }

  public Bytes putInt(int value) {
    room(Integer.BYTES).putInt(value);
    return this;
  }

  public Bytes putLong(long value) {
    room(Long.BYTES).putLong(value);
    return this;
  }

  /** Names and ids are whole already; only a description may need an escape. */
  public Bytes putText(String value) {
    byte[] utf8 = Text.escaped(value).getBytes(UTF_8);
    room(Integer.BYTES + utf8.length).putInt(utf8.length).put(utf8);
    return this;
  }

  public byte[] toArray() {
    byte[] written = new byte[buffer.position()];
    buffer.get(0, written);
    return written;
  }

  /** Reads what {@link #putText} wrote. */
  public static String text(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] utf8 = new byte[length];
    in.get(utf8);
    return new String(utf8, UTF_8);
  }

  /** Copies all that is left. */
  public static byte[] rest(ByteBuffer in) {
    byte[] rest = new byte[in.remaining()];
    in.get(rest);
    return rest;
  }

  private ByteBuffer room(int needed) {
    if (buffer.remaining() < needed) {
      buffer = ByteBuffer.allocate(2 * buffer.position() + needed).put(buffer.flip());
    }
    return buffer;
  }
}
