package dev.orrery.internal.net;

import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes that a socket has taken and not yet sent, and holds its writer back. For any
 * thread.
 */
final class Outflow {
  private final Socket socket;
  private final int maxUnsent;

  // Guarded by this.
  private long unsent;
  private long progressNanos = System.nanoTime();
  private @Nullable CompletableFuture<Void> room;

  Outflow(Socket socket, Limits limits) {
    this.socket = socket;
    this.maxUnsent = limits.unsentBytes();
  }

  /** Writes a frame, and returns what to await before the next if the limit is now reached. */
  @Nullable CompletableFuture<Void> write(byte[] frame) {
    Future<Void> written = socket.write(frame);
    int cost = frame.length + Inflow.FRAME_OVERHEAD;
    CompletableFuture<Void> wait = taken(cost);
    written.onComplete(outcome -> sent(cost)); // A failure reaches the socket's own handlers.
    return wait;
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
    unsent -= cost;
    progressNanos = System.nanoTime();
    if (room != null && unsent <= maxUnsent / 2) {
      room.complete(null);
      room = null;
    }
  }
}
