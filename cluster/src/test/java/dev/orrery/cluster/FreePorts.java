package dev.orrery.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Loopback ports to be bound later, or never. They lie below those that the kernel gives to any
 * socket that asks for port 0, in a block that this JVM claims by holding its first port.
 */
final class FreePorts {
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final int BLOCK = 200;
  private static final ServerSocket CLAIM = claimBlock();

  private static int given;

  private FreePorts() {}

  static synchronized int next() {
    IOException last = null;
    for (int tried = 1; tried < BLOCK; tried++) {
      int port = CLAIM.getLocalPort() + 1 + (given++ % (BLOCK - 1));
      try (ServerSocket socket = listen(port)) {
        return socket.getLocalPort();
      } catch (IOException inUse) {
        last = inUse;
      }
    }
    throw new IllegalStateException("No port of this JVM's block is free", last);
  }

  private static ServerSocket claimBlock() {
    IOException last = null;
    for (int port = FIRST; port < END; port += BLOCK) {
      try {
        return listen(port);
      } catch (IOException claimed) {
        last = claimed;
      }
    }
    throw new IllegalStateException("No block of ports is free", last);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
