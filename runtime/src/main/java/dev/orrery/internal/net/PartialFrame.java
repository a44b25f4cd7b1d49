package dev.orrery.internal.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.limit.Shares.Share;
import io.netty.channel.Channel;

/**
 * Counts the bytes of a frame that has not all come. A large one is read on only with room set
 * aside for more of it. Otherwise many at once would use the budget up before any was whole, and
 * could only be cut off.
 */
final class PartialFrame {
  private static final int STEP_BYTES = 64 * 1024;

  private final Channel channel;
  private final Share share;
  private final Runnable readOn;
  private long bytes;

  /** More than {@link #bytes} while room is set aside. */
  private long counted;

  private boolean waiting;
  private boolean retryDue;

  /** The share is its own: to wait for room must not excuse a peer that also does not read. */
  PartialFrame(Channel channel, Share share, Runnable readOn) {
    this.channel = channel;
    this.share = share;
    this.readOn = readOn;
    channel.closeFuture().addListener(closed -> share.close());
  }

  /** This many bytes now wait for the rest of their frame. */
  void set(long buffered) {
    if (buffered < bytes || buffered > counted) {
      share.add(buffered - counted);
      counted = buffered;
    }
    if (buffered / Shares.SMALL_BYTES > bytes / Shares.SMALL_BYTES) { // A trickle does not count.
      share.progressed();
    }
    bytes = buffered;
    makeRoom();
  }

  boolean isWaiting() {
    return waiting;
  }

  private void makeRoom() {
    boolean waited = waiting;
    waiting = bytes > Shares.SMALL_BYTES && bytes == counted;
    long step = STEP_BYTES - bytes % STEP_BYTES;
    if (waiting && share.tryAdd(step)) {
      counted += step;
      waiting = false;
    }
    if (waiting && !retryDue) {
      retryDue = true;
      var unused = channel.eventLoop().schedule(this::retry, Shares.RETRY_NANOS, NANOSECONDS);
    }
    if (waiting != waited) {
      readOn.run();
    }
  }

  private void retry() {
    retryDue = false;
    if (channel.isOpen()) {
      makeRoom();
    }
  }
}
