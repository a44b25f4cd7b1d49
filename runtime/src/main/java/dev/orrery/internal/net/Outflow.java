package dev.orrery.internal.net;

import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.limit.Shares.Share;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes that a socket has taken and not yet sent, and holds its writer back. It also
 * counts how far a peer that does not read has sent ahead. For any thread.
 */
final class Outflow {
  private final Socket socket;
  private final Share share;
  private final Runnable peerCaughtUp;
  private final int maxUnsent;
  private final int maxAhead;

  // Guarded by this.
  private long unsent;
  private long ahead;
  private long progressNanos = System.nanoTime();
  private @Nullable CompletableFuture<Void> room;

  Outflow(Socket socket, Limits limits, Share share, Runnable peerCaughtUp) {
    this.share = share;
    this.peerCaughtUp = peerCaughtUp;
    this.maxAhead = limits.unreadBytes();
    this.socket = socket;
    this.maxUnsent = limits.unsentBytes();
  }

  /** Writes a frame, and returns what to await before the next if the limit is now reached. */
  @Nullable CompletableFuture<Void> write(byte[] frame) {
    Future<Void> written = socket.write(frame);
    int cost = frame.length + Inflow.FRAME_OVERHEAD;
    share.add(cost);
    CompletableFuture<Void> wait = taken(cost);
    written.onComplete(outcome -> sent(cost)); // A failure reaches the socket's own handlers.
    return wait;
  }

  /** A frame was read. While the socket is full, the peer must take as much as it gives. */
  synchronized void received(int cost) {
    if (room != null || (unsent > Shares.SMALL_BYTES && share.isTight())) {
      ahead += cost;
    }
  }

  synchronized boolean isPeerAhead() {
    return ahead >= maxAhead || (ahead > Shares.SMALL_BYTES && share.isTight());
  }

  synchronized boolean isEmpty() {
    return unsent == 0;
  }

  /** How long ago a frame was sent, or the first of those now unsent was written. */
  synchronized long quietNanos() {
    return System.nanoTime() - progressNanos;
  }

  private synchronized @Nullable CompletableFuture<Void> taken(int cost) {
    if (unsent == 0) {
      progressNanos = System.nanoTime();
    }
    unsent += cost;
    room = unsent >= maxUnsent ? new CompletableFuture<>() : null;
    return room;
  }

  private synchronized void sent(int cost) {
    share.add(-cost);
    unsent -= cost;
    if (ahead > 0) {
      ahead = unsent == 0 ? 0 : Math.max(0, ahead - cost);
      peerCaughtUp.run();
    }
    progressNanos = System.nanoTime();
    if (room != null && unsent <= maxUnsent / 2) {
      room.complete(null);
      room = null;
    }
  }
}
