package dev.orrery.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A node, plain sockets as its clients, and services that report how their connection ended. */
abstract class GateFixture {
  static final InetSocketAddress ANY_PORT = at(0);
  static final String IN_ORDER = "closed in good order";
  static final int PATIENCE_SECONDS = 30;

  final Node node = Node.start();
  final BlockingQueue<String> endings = new LinkedBlockingQueue<>();
  private final List<Socket> sockets = new ArrayList<>();

  @AfterEach
  void closeAll() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    node.close();
  }

  static Config limits(String text) {
    return ConfigFactory.parseString(text);
  }

  @SuppressWarnings("AddressSelection") // The literal is what errors and the certificate name.
  static InetSocketAddress at(int port) {
    return new InetSocketAddress("127.0.0.1", port);
  }

  static ConditionFactory await() {
    return Awaitility.await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(PATIENCE_SECONDS));
  }

  static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    T next = queue.poll(PATIENCE_SECONDS, SECONDS);
    assertThat(next).as("the next in the queue").isNotNull();
    return next;
  }

  <F> Function<Connection<F>, Spec<F>> echo(Class<F> type) {
    return connection -> serve(type, connection, (context, frame) -> connection.out().tell(frame));
  }

  <M> Spec<M> serve(Class<M> type, Connection<?> connection, Service<M> service) {
    return Spec.of(
        type,
        () ->
            new Service<>() {
              @Override
              public void receive(ServiceContext<M> context, M message) throws Exception {
                service.receive(context, message);
              }

              @Override
              public void onStop(ServiceContext<M> context) {
                endings.add(connection.failure().map(Throwable::getMessage).orElse(IN_ORDER));
              }
            });
  }

  /** Its buffers are small, so that back-pressure shows soon. */
  Socket dial(Listener listener) throws IOException {
    Socket socket = new Socket();
    sockets.add(socket);
    socket.setSoTimeout(PATIENCE_SECONDS * 1000);
    socket.setTcpNoDelay(true);
    socket.setReceiveBufferSize(64 * 1024);
    socket.setSendBufferSize(64 * 1024);
    socket.connect(at(listener.port()));
    return socket;
  }

  static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  static String readLine(Socket socket) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    InputStream in = socket.getInputStream();
    for (int b = in.read(); b != '\n'; b = in.read()) {
      if (b < 0) {
        throw new IOException("The stream ended after '" + line + "'");
      }
      line.write(b);
    }
    return line.toString(UTF_8);
  }

  static String readToEnd(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  static void assertEchoes(Socket socket) throws IOException {
    write(socket, "still here\n");
    assertThat(readLine(socket)).isEqualTo("still here");
  }

  /** Writes a byte at each poll, until the gate has cut the connection off. */
  void trickleUntilCutOff(Socket socket) {
    await()
        .ignoreExceptions()
        .until(
            () -> {
              if (endings.isEmpty()) {
                write(socket, "x");
              }
              return !endings.isEmpty();
            });
  }
}
