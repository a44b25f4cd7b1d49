package dev.orrery.cluster.internal.link;

import java.nio.ByteBuffer;

/**
 * The header of one bus message.
 *
 * @param from the sender's incarnation
 * @param to the receiver's, since a restarted process may listen at the same address
 * @param sequence this frame's number if it has records, else the number of the next that will; in
 *     a hello, the sender's capabilities
 * @param ack how many frames with records the sender has taken in this epoch
 * @param round how often the sender has gone back to resend, from 1
 * @param gapRound the latest of the receiver's rounds in which the sender saw a gap, or 0
 */
record Frame(
    long from,
    long to,
    int kind,
    int flags,
    long epoch,
    long sequence,
    long ack,
    int round,
    int gapRound) {
  static final int VERSION = 1;

  /** The version, sender and receiver, which every later version must begin with too. */
  static final int PREFIX_BYTES = 17;

  static final int HEADER_BYTES = 51;
  static final int MAX_SIGNAL_BYTES = 64 * 1024;
  static final int MAX_BYTES = HEADER_BYTES + 1 + MAX_SIGNAL_BYTES;

  static final int HELLO = 1;
  static final int DATA = 2;
  static final int SIGNAL = 3;
  static final int GOODBYE = 4;

  /** The sender has had the receiver's hello in this epoch. */
  static final int HEARD = 1;

  /** The sender waits for an acknowledgement. */
  static final int WAITING = 2;

  /** The sender will leave the cluster. */
  static final int LEAVING = 4;

  /** The sender takes no more records, so its acknowledgement is final. */
  static final int CLOSING = 8;

  /** Leaves room to count on from any epoch that is accepted. */
  private static final long MAX_EPOCH = Long.MAX_VALUE / 2;

  /** Reads a header of this wire version, and leaves the buffer at the body. */
  static Frame read(ByteBuffer in) throws BadFrameException {
    if (in.remaining() < HEADER_BYTES || in.remaining() > MAX_BYTES) {
      throw new BadFrameException(
          "it has " + in.remaining() + " bytes, not " + HEADER_BYTES + " to " + MAX_BYTES);
    }
    in.get();
    Frame frame =
        new Frame(
            in.getLong(),
            in.getLong(),
            in.get(),
            in.get(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getInt(),
            in.getInt());
    if (frame.kind < HELLO || frame.kind > GOODBYE) {
      throw new BadFrameException("its kind is " + frame.kind);
    }
    if ((frame.epoch | frame.sequence | frame.ack | frame.round | frame.gapRound) < 0
        || frame.epoch > MAX_EPOCH) {
      throw new BadFrameException("a number is out of range in " + frame);
    }
    return frame;
  }

  /** Fills the first {@link #HEADER_BYTES} of the array, and returns it. */
  byte[] writeTo(byte[] frame) {
    ByteBuffer.wrap(frame)
        .put((byte) VERSION)
        .putLong(from)
        .putLong(to)
        .put((byte) kind)
        .put((byte) flags)
        .putLong(epoch)
        .putLong(sequence)
        .putLong(ack)
        .putInt(round)
        .putInt(gapRound);
    return frame;
  }

  boolean has(int flag) {
    return (flags & flag) != 0;
  }
}
