package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;

/** The sending end of a numbered stream, which stays a bounded way ahead of its {@link Tally}. */
public final class Window {
  /** The size of a payload. */
  public static final int PAYLOAD_BYTES = 100;

  /** The receiver acknowledges each block of this many messages. */
  public static final int BLOCK = 1000;

  /** The blocks in flight, unless a contender's queue is too small for them. */
  public static final int BLOCKS = 16;

  private final BlockingQueue<Long> acknowledgements = new LinkedBlockingQueue<>();
  private final int blocks;
  private long sent;
  private long acknowledged;

  /** A window of that many blocks. */
  public Window(int blocks) {
    this.blocks = blocks;
  }

  /** A fresh payload that starts with its number. */
  public static byte[] payload(long number) {
    return ByteBuffer.allocate(PAYLOAD_BYTES).putLong(number).array();
  }

  /** Takes what the tally sent back, on any thread. */
  public void acknowledge(long inOrder) {
    acknowledgements.add(inOrder);
  }

  /** Streams from this thread. A round ends when its last message has been acknowledged. */
  public void measure(Meter meter, LongConsumer send) throws Exception {
    meter.rate(
        "",
        messages -> {
          long first = sent;
          while (sent - first < messages) {
            awaitInFlight(blocks - 1);
            for (int i = 0; i < BLOCK; i++) {
              send.accept(sent++);
            }
          }
          awaitInFlight(0);
          return sent - first;
        });
  }

  private void awaitInFlight(long blocksAtMost) throws InterruptedException, TimeoutException {
    while (sent - acknowledged > blocksAtMost * BLOCK) {
      Long inOrder = acknowledgements.poll(Check.PATIENCE_SECONDS, TimeUnit.SECONDS);
      if (inOrder == null) {
        throw new TimeoutException("Sent " + sent + " messages, but " + acknowledged + " arrived");
      }
      acknowledged += BLOCK;
      Check.equal("Messages that arrived in order", acknowledged, inOrder);
    }
  }
}
