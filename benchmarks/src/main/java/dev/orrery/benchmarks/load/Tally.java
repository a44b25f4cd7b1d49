package dev.orrery.benchmarks.load;

import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/** The receiving end of a {@link Window}. For one thread at a time. */
public final class Tally {
  private final LongConsumer acknowledge;
  private long arrived;
  private long inOrder;

  /** After each block, it passes on how many messages so far had the right number. */
  public Tally(LongConsumer acknowledge) {
    this.acknowledge = acknowledge;
  }

  /** Counts a payload. */
  public void count(byte[] payload) {
    count(payload.length == Window.PAYLOAD_BYTES ? ByteBuffer.wrap(payload).getLong() : -1);
  }

  /** Counts a record. */
  public void count(Order order) {
    count(order.equals(Order.numbered(arrived)) ? arrived : -1);
  }

  /** Counts the message with that number. */
  public void count(long number) {
    if (number == arrived) {
      inOrder++;
    }
    if (++arrived % Window.BLOCK == 0) {
      acknowledge.accept(inOrder);
    }
  }
}
