package dev.orrery.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigException;
import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Spec;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpGateTest extends GateFixture {
  @Test
  void linesArriveWholeHoweverTheyAreCut() throws Exception {
    Socket client = dial(Gate.lines().listen(node, ANY_PORT, echo(String.class)));
    for (byte b : "żółw 🐢\r\n\nlast\n".getBytes(UTF_8)) {
      client.getOutputStream().write(b);
    }
    client.shutdownOutput();
    assertThat(readToEnd(client)).isEqualTo("żółw 🐢\n\nlast\n");
    assertThat(next(endings)).isEqualTo(IN_ORDER);
  }

  @ParameterizedTest
  @CsvSource({"2, 0002cafe 0000 000101", "4, 00000002cafe 00000000 0000000101"})
  void framesFollowABigEndianLength(int prefix, String hex) throws Exception {
    BlockingQueue<String> frames = new LinkedBlockingQueue<>();
    Listener listener =
        Gate.lengthPrefixed(prefix)
            .listen(
                node,
                ANY_PORT,
                HexFormat.of()::formatHex,
                connection ->
                    serve(
                        String.class,
                        connection,
                        (context, frame) -> {
                          frames.add(frame);
                          connection.out().tell(HexFormat.of().parseHex(frame));
                        }));
    Socket client = dial(listener);
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
    client.getOutputStream().write(bytes);
    assertThat(client.getInputStream().readNBytes(bytes.length)).isEqualTo(bytes);
    assertThat(frames).containsExactly("cafe", "", "01");
  }

  @Test
  void eachConnectionHasItsOwnServiceWhichClosesItByStopping() throws Exception {
    Listener listener =
        Gate.lines()
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  AtomicInteger count = new AtomicInteger();
                  return Spec.of(
                      String.class,
                      () ->
                          (context, line) -> {
                            int port = connection.remoteAddress().getPort();
                            connection.out().tell(count.incrementAndGet() + " from " + port);
                            if (line.equals("quit")) {
                              context.stop();
                            }
                          });
                });
    Socket first = dial(listener);
    Socket second = dial(listener);
    write(first, "a\nquit\n");
    assertThat(readToEnd(first))
        .isEqualTo("1 from %1$d\n2 from %1$d\n".formatted(first.getLocalPort()));
    write(second, "a\n");
    assertThat(readLine(second)).isEqualTo("1 from " + second.getLocalPort());
    await().until(() -> listener.connections() == 1);
  }

  @Test
  void aServiceThatStopsAsItsInputEndsLeavesNoDeadLetter() throws Exception {
    BlockingQueue<DeadLetter> dead = new LinkedBlockingQueue<>();
    node.onDeadLetter(dead::add);
    Listener listener =
        Gate.lines().listen(node, ANY_PORT, c -> serve(String.class, c, (x, line) -> x.stop()));
    for (int i = 0; i < 20; i++) {
      Socket client = dial(listener);
      write(client, "quit\n");
      client.shutdownOutput();
      assertThat(readToEnd(client)).isEmpty();
    }
    node.close();
    assertThat(dead).isEmpty();
  }

  @Test
  void aConnectionOutlivesItsServicesRestartAndBecome() throws Exception {
    Listener listener =
        Gate.lines()
            .listen(
                node,
                ANY_PORT,
                Integer::valueOf,
                connection ->
                    serve(
                        Integer.class,
                        connection,
                        (context, first) ->
                            context.become(
                                (same, next) -> connection.out().tell("" + (first + next)))));
    Socket client = dial(listener);
    write(client, "1\n2\nnot a number\n10\n20\n");
    client.shutdownOutput();
    assertThat(readToEnd(client)).isEqualTo("3\n30\n");
  }

  @Test
  void aConnectionsServiceSkipsExpiredCallsIfItsSpecSaysSo() throws Exception {
    Function<Connection<String>, Spec<String>> impatient =
        connection ->
            serve(
                    String.class,
                    connection,
                    (context, line) -> {
                      if (line.equals("ask")) {
                        var call = context.self().ask(reply -> "expired", Duration.ofMillis(1));
                        context.await(call.exceptionally(timeout -> "over"));
                        context.self().tell("told");
                      } else {
                        connection.out().tell(line);
                      }
                    })
                .on(Dispatcher.sequential())
                .skipExpiredCalls();
    Socket client = dial(Gate.lines().listen(node, ANY_PORT, impatient));
    write(client, "ask\n");
    assertThat(readLine(client)).isEqualTo("told");
  }

  @Test
  void aFrameThatItsFramingCannotCarryIsSkipped() throws Exception {
    Listener lines =
        Gate.lines()
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  connection.out().tell("two\nlines");
                  connection.out().tell("half \ud83d");
                  return echo(String.class).apply(connection);
                });
    assertEchoes(dial(lines));

    Listener prefixed =
        Gate.lengthPrefixed(2)
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  connection.out().tell(new byte[65_536]);
                  connection.out().tell(new byte[65_535]);
                  return echo(byte[].class).apply(connection);
                });
    assertThat(dial(prefixed).getInputStream().readNBytes(65_537)).startsWith(-1, -1);
  }

  @Test
  void halfAFrameAtTheEndIsNotDelivered() throws Exception {
    BlockingQueue<String> lines = new LinkedBlockingQueue<>();
    Socket client =
        dial(
            Gate.lines()
                .listen(node, ANY_PORT, c -> serve(String.class, c, (x, line) -> lines.add(line))));
    write(client, "pay 1000\npay 10");
    client.close();
    assertThat(next(endings)).contains("in the middle of a frame");
    assertThat(lines).containsExactly("pay 1000");
  }

  @Test
  void aPeerThatEndsItsOutputInAFrameStillGetsItsAnswers() throws Exception {
    Socket client = dial(Gate.lines().listen(node, ANY_PORT, echo(String.class)));
    write(client, "a\nb\nquit");
    client.shutdownOutput();
    assertThat(readToEnd(client)).isEqualTo("a\nb\n");
    assertThat(next(endings)).contains("in the middle of a frame");

    client = dial(Gate.lengthPrefixed(2).listen(node, ANY_PORT, echo(byte[].class)));
    write(client, "\0\1a\0\2b");
    client.shutdownOutput();
    assertThat(readToEnd(client)).isEqualTo("\0\1a");
  }

  @Test
  void anOutboundConnectionIsServedTheSameWay() throws Exception {
    Listener server = Gate.lines().listen(node, ANY_PORT, echo(String.class));
    BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    Connection<String> connection =
        Gate.lines()
            .connect(
                node,
                at(server.port()),
                c -> serve(String.class, c, (x, line) -> answers.add(line)))
            .toCompletableFuture()
            .get(PATIENCE_SECONDS, SECONDS);
    connection.out().tell("hello");
    assertThat(next(answers)).isEqualTo("hello");

    connection.close();
    assertThat(next(endings)).isEqualTo(IN_ORDER);
    assertThat(next(endings)).isEqualTo(IN_ORDER);

    BlockingQueue<DeadLetter> dead = new LinkedBlockingQueue<>();
    node.onDeadLetter(dead::add);
    connection.out().tell("too late");
    assertThat(next(dead).reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void aRefusedConnectionNamesItsAddress() throws Exception {
    try (Socket boundButNotListening = new Socket()) {
      boundButNotListening.bind(ANY_PORT);
      int port = boundButNotListening.getLocalPort();
      assertThat(Gate.lines().connect(node, at(port), echo(String.class)))
          .failsWithin(PATIENCE_SECONDS, SECONDS)
          .withThrowableThat()
          .withCauseInstanceOf(IOException.class)
          .withMessageContaining("Cannot connect to 127.0.0.1:" + port);
    }
  }

  @Test
  void aServiceThatCannotBeMadeClosesOnlyItsConnection() throws Exception {
    AtomicInteger tries = new AtomicInteger();
    Listener listener =
        Gate.lines()
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  if (tries.getAndIncrement() == 0) {
                    throw new IllegalStateException("not you");
                  }
                  return echo(String.class).apply(connection);
                });
    assertThat(readToEnd(dial(listener))).isEmpty();
    assertEchoes(dial(listener));
    await().until(() -> listener.connections() == 1);
  }

  @Test
  void aPortInUseOrABadLimitIsNamed() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
      int port = taken.getLocalPort();
      assertThatThrownBy(() -> Gate.lines().listen(node, at(port), echo(String.class)))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContainingAll("127.0.0.1:" + port, "in use");
    }
    for (String wrong : new String[] {"max-frame-size = 0", "max-frame-sise = 1"}) {
      Gate<String> gate = Gate.lines().limits(limits(wrong));
      assertThatThrownBy(() -> gate.listen(node, ANY_PORT, echo(String.class)))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining("orrery.net.max-frame-size");
    }
  }

  @Test
  void aSecondGateOfTheNodeCannotShareAPort() {
    int port = Gate.lines().listen(node, ANY_PORT, echo(String.class)).port();
    assertThatThrownBy(() -> Gate.lines().listen(node, at(port), echo(String.class)))
        .hasMessageContaining("in use");
  }

  @Test
  void closingTheListenerEndsItsPortAndConnections() throws Exception {
    Listener listener = Gate.lines().listen(node, ANY_PORT, echo(String.class));
    Socket client = dial(listener);
    assertEchoes(client);
    listener.close();
    assertThatThrownBy(() -> dial(listener)).isInstanceOf(ConnectException.class);
    assertThat(readToEnd(client)).isEmpty();
    assertThat(next(endings)).isEqualTo(IN_ORDER);
    await().until(() -> listener.connections() == 0);
  }

  @Test
  void closingTheNodeWritesWhatIsQueuedAndEndsItsGatesOnASharedVertx() throws Exception {
    Vertx shared = node.vertx();
    Node guest = Node.start(limits(""), shared);
    BlockingQueue<Connection<String>> connections = new LinkedBlockingQueue<>();
    Listener listener =
        Gate.lines()
            .listen(
                guest,
                ANY_PORT,
                c -> {
                  connections.add(c);
                  return echo(String.class).apply(c);
                });
    Socket client = dial(listener);
    assertEchoes(client);
    Connection<String> connection = next(connections);
    for (int i = 0; i < 1000; i++) {
      connection.out().tell("bye");
    }
    guest.close();
    assertThat(readToEnd(client)).isEqualTo("bye\n".repeat(1000));
    listener.close();
    assertThatThrownBy(() -> dial(listener)).isInstanceOf(ConnectException.class);
  }
}
