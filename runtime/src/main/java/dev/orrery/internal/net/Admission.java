package dev.orrery.internal.net;

import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts a listener's connections. One counts while its socket is open or its service lives, so
 * peers that write and hang up cannot pile up services. For any thread.
 */
final class Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
  private static final long QUIET_NANOS = 10_000_000_000L;

  private final int most;
  private final Map<Channel, Integer> holds = new HashMap<>();
  private long warnedNanos = System.nanoTime() - QUIET_NANOS;
  private boolean closed;

  Admission(Limits limits) {
    most = limits.connections();
  }

  /** Counts the socket until it closes, or closes it now. */
  boolean admit(Channel channel) {
    if (!enter(channel)) {
      Socket.abort(channel);
      return false;
    }
    channel.closeFuture().addListener(done -> release(channel));
    return true;
  }

  synchronized void hold(Channel channel) {
    holds.merge(channel, 1, Integer::sum);
  }

  synchronized void release(Channel channel) {
    holds.computeIfPresent(channel, (same, count) -> count == 1 ? null : count - 1);
  }

  synchronized int count() {
    return closed ? 0 : holds.size();
  }

  /** Admits no more, and completes when the sockets that are open have closed. */
  synchronized CompletableFuture<Void> whenAllClosed() {
    closed = true;
    return CompletableFuture.allOf(
        holds.keySet().stream()
            .filter(Channel::isOpen)
            .map(Admission::whenClosed)
            .toArray(CompletableFuture<?>[]::new));
  }

  private static CompletableFuture<Void> whenClosed(Channel channel) {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    channel.closeFuture().addListener(done -> closed.complete(null));
    return closed;
  }

  synchronized void cutAll() {
    closed = true;
    Map.copyOf(holds).keySet().forEach(Socket::abort);
  }

  private synchronized boolean enter(Channel channel) {
    if (closed) {
      return false;
    }
    if (holds.size() < most) {
      hold(channel);
      return true;
    }
    if (System.nanoTime() - warnedNanos >= QUIET_NANOS) {
      warnedNanos = System.nanoTime();
      LOG.warn(
          "The gate at {} refuses connections past orrery.net.max-connections ({})",
          channel.localAddress(),
          most);
    }
    return false;
  }
}
