package dev.orrery.cluster.internal.admin;

import io.netty.channel.Channel;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * Bounds the port's connections. The oldest makes room for a new one, so that clients that never
 * hang up cannot shut a probe out. For the port's event loop.
 */
final class OpenConnections {
  static final int MAX = 256;

  private final SequencedSet<HttpConnection> open = new LinkedHashSet<>();

  void add(HttpConnection connection) {
    if (open.size() == MAX) {
      cutOff(open.removeFirst());
    }
    open.add(connection);
    connection.closeHandler(closed -> open.remove(connection));
  }

  /**
   * Whether the socket takes no more. Vert.x's own queue would not tell: behind an answer that
   * cannot be written, it may stop reading requests, and then never fills.
   */
  static boolean isBackedUp(HttpConnection connection) {
    Channel channel = ((ConnectionBase) connection).channel();
    return !channel.isWritable() && !channel.flush().isWritable();
  }

  /** Closes without waiting for a client to read what was written. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows.
  static void cutOff(HttpConnection connection) {
    ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
