package dev.orrery.contract;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Forwards connections to a loopback port, so that a test can break them. */
final class Cable implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket server = new ServerSocket(0, 50, LOOPBACK);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int targetPort;
  private volatile boolean plugged = true;

  Cable(int targetPort) throws IOException {
    this.targetPort = targetPort;
    Thread.startVirtualThread(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  /** Breaks the connections that are open; new ones get through. */
  void cut() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  void unplug() throws IOException {
    plugged = false;
    cut();
  }

  void plugIn() {
    plugged = true;
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        Thread.startVirtualThread(() -> forward(client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void forward(Socket client) {
    sockets.add(client);
    try (client;
        Socket target = new Socket(LOOPBACK, targetPort)) {
      if (plugged) {
        Thread.startVirtualThread(() -> pump(target, client));
        pump(client, target);
      }
    } catch (IOException refused) {
      // The target is not listening yet; the client will dial again.
    } finally {
      sockets.remove(client);
    }
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException cut) {
      // Both ends are closed now, which is all that a break means.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    cut();
  }
}
