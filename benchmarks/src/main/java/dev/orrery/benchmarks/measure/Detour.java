package dev.orrery.benchmarks.measure;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A way to a database on which each answer takes longer, as from another zone. */
public final class Detour implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final String direct;
  private final URI server;
  private final Duration delay;

  /** Takes a JDBC URL with one host. */
  public Detour(String url, Duration delay) throws IOException {
    this.direct = url;
    this.server = URI.create(url.substring("jdbc:".length()));
    this.delay = delay;
    Thread.ofPlatform().daemon().start(this::accept);
  }

  /** The JDBC URL that leads through it. */
  public String url() {
    return direct.replace(
        "//" + server.getRawAuthority(), "//localhost:" + listener.getLocalPort());
  }

  private void accept() {
    try (listener) {
      while (true) {
        Socket client = listener.accept();
        Socket database =
            new Socket(server.getHost(), server.getPort() < 0 ? 5432 : server.getPort());
        Thread.ofPlatform().daemon().start(() -> copy(client, database, Duration.ZERO));
        Thread.ofPlatform().daemon().start(() -> copy(database, client, delay));
      }
    } catch (IOException ignored) {
      // It is closed, or else its clients fail with the cause.
    }
  }

  private static void copy(Socket from, Socket to, Duration delay) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        long due = System.nanoTime() + delay.toNanos();
        while (System.nanoTime() - due < 0) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException ignored) {
      // One end has gone, and the other now hears so.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
