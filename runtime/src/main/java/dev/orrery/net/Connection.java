package dev.orrery.net;

import dev.orrery.Handle;
import dev.orrery.internal.net.Session;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import javax.net.ssl.SSLSession;

/**
 * One connection of a {@link Gate}. Any thread may call these methods, and none blocks or throws.
 *
 * @param <F> a frame
 */
public final class Connection<F> implements AutoCloseable {
  private final Session<F> session;

  Connection(Session<F> session) {
    this.session = session;
  }

  /**
   * Writes each message as a frame. Like any handle it works from every node, and can be watched:
   * it stops when the connection closes. Awaiting {@code send} slows a writer to the peer's pace;
   * {@code tell} makes a dead letter past {@code orrery.net.max-unsent-frames}. A frame that its
   * framing cannot carry, such as a line with a line break, is logged and skipped.
   */
  public Handle<F> out() {
    return session.out();
  }

  /** The peer's address. */
  public InetSocketAddress remoteAddress() {
    return session.peer().address();
  }

  /** With TLS, the session, which has the peer's certificates. */
  public Optional<SSLSession> sslSession() {
    return Optional.ofNullable(session.peer().ssl());
  }

  /** The path and query that a WebSocket was opened with; empty text for TCP. */
  public String uri() {
    return session.peer().uri();
  }

  /** A copy of the headers of a WebSocket's handshake; none for TCP. */
  public MultiMap headers() {
    return MultiMap.caseInsensitiveMultiMap().addAll(session.peer().headers());
  }

  /**
   * Why the connection broke or was cut off, with the setting if it passed a limit. Empty while it
   * is open, and if either side closed it in good order.
   */
  public Optional<IOException> failure() {
    return Optional.ofNullable(session.failure());
  }

  /**
   * Stops reading. The service handles the frames read so far and stops, what was given to {@link
   * #out} until then is written, and the socket closes.
   */
  @Override
  public void close() {
    session.stopReading();
  }

  @Override
  public String toString() {
    return session.toString();
  }
}
