package dev.orrery.net;

import dev.orrery.internal.net.Acceptor;

/** A {@link Gate} that is bound to a port. Any thread may call these methods, and none throws. */
public final class Listener implements AutoCloseable {
  private final Acceptor<?> acceptor;

  Listener(Acceptor<?> acceptor) {
    this.acceptor = acceptor;
  }

  /** The port, also when 0 was asked for. */
  public int port() {
    return acceptor.port();
  }

  /** How many connections count towards {@code orrery.net.max-connections} now. */
  public int connections() {
    return acceptor.connections();
  }

  /**
   * Closes the port and cuts off its connections, whose services stop after their last frame. It
   * returns once the port is free, but on an event loop it only begins this.
   */
  @Override
  public void close() {
    acceptor.close();
  }
}
