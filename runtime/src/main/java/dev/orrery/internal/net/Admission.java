package dev.orrery.internal.net;

import dev.orrery.internal.limit.LogLimit;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.List;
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

  /** A read cannot be refused, and as tiny frames it takes many times its size. */
  private static final int MAX_READ_BYTES = 16 * 1024;

  private final int most;
  private final LogLimit log;
  private final Map<Channel, Integer> holds = new HashMap<>();
  private boolean closed;

  Admission(Limits limits, LogLimit log) {
    this.log = log;
    most = limits.connections();
  }

  /** Counts the socket until it closes, or closes it now. */
  boolean admit(Channel channel) {
    if (!enter(channel)) {
      Socket.abort(channel);
      return false;
    }
    channel.closeFuture().addListener(done -> release(channel));
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(64, 2048, MAX_READ_BYTES));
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
    for (Channel channel : List.copyOf(holds.keySet())) {
      channel.pipeline().fireUserEventTriggered(Socket.LISTENER_CLOSES);
      Socket.abort(channel);
    }
  }

  private synchronized boolean enter(Channel channel) {
    if (closed) {
      return false;
    }
    if (holds.size() < most) {
      hold(channel);
      return true;
    }
    log.warn(
        LOG,
        "The gate at {} refuses connections past orrery.net.max-connections ({})",
        channel.localAddress(),
        most);
    return false;
  }
}
