package dev.orrery.internal.codec;

/**
 * Turns the values of one declared type into bytes and back. Thread-safe.
 *
 * @param <T> a protocol, or the type of an answer
 */
public interface WireType<T> {
  /** The bytes, which name the protocol and the variant. They may be the value's own array. */
  byte[] encode(T value) throws CodecException;

  /** Reads what a peer encoded as this type, or as a part of this protocol. It owns the array. */
  T decode(byte[] bytes) throws CodecException;
}
