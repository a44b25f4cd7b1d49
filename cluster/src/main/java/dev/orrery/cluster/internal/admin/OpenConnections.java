package dev.orrery.cluster.internal.admin;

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

  /** Closes without waiting for a client to read what was written. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows.
  static void cutOff(HttpConnection connection) {
    ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
