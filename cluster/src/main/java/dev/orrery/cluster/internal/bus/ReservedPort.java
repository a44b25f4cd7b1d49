package dev.orrery.cluster.internal.bus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/**
 * A port that is bound but not listened on. The bus starts only after Hazelcast has joined, by when
 * its port must be known to the members, and known to be free.
 */
public final class ReservedPort implements AutoCloseable {
  private final Socket socket = new Socket();
  private final InetSocketAddress address;

  /**
   * Binds the address, whose port may be 0.
   *
   * @throws IllegalStateException naming the setting, if it cannot
   */
  public ReservedPort(InetSocketAddress wanted, String setting) {
    try {
      // As the server will, so that the connections of an earlier run are no obstacle.
      socket.setReuseAddress(true);
      socket.bind(wanted);
    } catch (IOException e) {
      close();
      throw new IllegalStateException(
          "Cannot listen on %s port %d: %s. Change %s or orrery.cluster.host"
              .formatted(wanted.getHostString(), wanted.getPort(), e.getMessage(), setting),
          e);
    }
    this.address = new InetSocketAddress(wanted.getAddress(), socket.getLocalPort());
  }

  public InetSocketAddress address() {
    return address;
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
