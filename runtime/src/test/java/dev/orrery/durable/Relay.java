package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between a journal and the tests' PostgreSQL, and can hold up the next commit's bytes. */
final class Relay implements AutoCloseable {
  private static final int SYNC_BYTES = 5;

  /** What is kept back until {@link #release}. The server's side stays open meanwhile. */
  enum Hold {
    EVERYTHING,
    ITS_SYNC
  }

  final AtomicReference<Hold> atNextCommit = new AtomicReference<>();
  final CountDownLatch release = new CountDownLatch(1);

  /** The server has ended the connection that was held up. */
  final CountDownLatch ended = new CountDownLatch(1);

  private final ServerSocket listener = new ServerSocket();
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final URI target;
  private volatile Socket held;

  Relay(TestDatabase database) throws IOException {
    target = URI.create(database.url().substring("jdbc:".length()));
    listener.setReceiveBufferSize(4096);
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Thread.startVirtualThread(this::accept);
  }

  /** Every statement's text is sent each time, and in the clear. */
  String url() {
    return "jdbc:postgresql://127.0.0.1:%d%s?%s&sslmode=disable&prepareThreshold=0"
        .formatted(listener.getLocalPort(), target.getRawPath(), target.getRawQuery());
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(target.getHost(), target.getPort());
        server.setTcpNoDelay(true);
        sockets.add(client);
        sockets.add(server);
        Thread.startVirtualThread(() -> requests(client, server));
        Thread.startVirtualThread(() -> answers(server, client));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void requests(Socket client, Socket server) {
    byte[] bytes = new byte[65536];
    try {
      InputStream in = client.getInputStream();
      for (int length; (length = in.read(bytes)) > 0; ) {
        boolean isCommit = new String(bytes, 0, length, ISO_8859_1).contains("WITH base");
        Hold hold = isCommit ? atNextCommit.getAndSet(null) : null;
        int first = hold == null ? length : hold == Hold.ITS_SYNC ? length - SYNC_BYTES : 0;
        server.getOutputStream().write(bytes, 0, first);
        if (hold != null) {
          held = server;
          release.await();
          server.getOutputStream().write(bytes, first, length - first);
        }
      }
    } catch (IOException | InterruptedException e) {
      // One side has gone.
    }
    try {
      server.shutdownOutput();
    } catch (IOException e) {
      // So has the other.
    }
  }

  private void answers(Socket server, Socket client) {
    byte[] bytes = new byte[65536];
    try (client) {
      for (int length; (length = server.getInputStream().read(bytes)) > 0; ) {
        if (server != held) {
          client.getOutputStream().write(bytes, 0, length);
        }
      }
    } catch (IOException e) {
      // One side has gone.
    }
    if (server == held) {
      ended.countDown();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    release.countDown();
  }
}
