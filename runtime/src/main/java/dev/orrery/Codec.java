package dev.orrery;

/**
 * Replaces the built-in encoding of one protocol; see {@link Node#codec}. Many threads call it at
 * once. What it throws fails only that message.
 *
 * @param <M> the protocol
 */
public interface Codec<M> {
  /** Turns a message into bytes, on the sender's thread. */
  byte[] encode(M message) throws Exception;

  /** Reads a message, in its receiver's turn. */
  M decode(byte[] bytes) throws Exception;
}
