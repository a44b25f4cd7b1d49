package dev.orrery.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client is a plain socket, so that it can misbehave. Its masking key is always zero. */
class WebSocketGateTest extends GateFixture {
  private static final int TEXT = 0x81;
  private static final int BINARY = 0x82;
  private static final int CLOSE = 0x88;
  private static final int PING = 0x89;
  private static final int FIRST_TEXT = 0x01;
  private static final int MORE = 0x00;
  private static final int LAST = 0x80;

  @Test
  void aMessageArrivesWholeFromItsFragments() throws Exception {
    Socket client = open(listen(""));
    send(client, FIRST_TEXT, "");
    send(client, MORE, "żó");
    send(client, LAST, "łw");
    assertReceives(client, TEXT, "żółw");
    send(client, CLOSE, "");
    assertThat(client.getInputStream().read()).isEqualTo(CLOSE);
    assertThat(next(endings)).isEqualTo(IN_ORDER);
  }

  @Test
  void aBinaryGateWritesBinary() throws Exception {
    Socket client = open(Gate.webSocketBinary().listen(node, ANY_PORT, echo(byte[].class)));
    send(client, BINARY, "\0\1");
    assertReceives(client, BINARY, "\0\1");
  }

  @Test
  void theServiceSeesTheHandshakeAndClosesAfterItsLastWords() throws Exception {
    Listener listener =
        Gate.webSocketText()
            .listen(
                node,
                ANY_PORT,
                connection ->
                    serve(
                        String.class,
                        connection,
                        (context, text) -> {
                          String host = connection.headers().get("host");
                          connection.out().tell(host + connection.uri());
                          context.stop();
                        }));
    Socket client = open(listener);
    send(client, TEXT, "where?");
    assertReceives(client, TEXT, "gate.test/talk?a=1");
    assertThat(client.getInputStream().readNBytes(4)).asHexString().isEqualTo("880203E8");
  }

  @Test
  void aHugeFrameOrMessageIsCutOff() throws Exception {
    Listener listener = listen("max-frame-size = 5");
    Socket other = open(listener);
    open(listener).getOutputStream().write(HexFormat.of().parseHex("81ff000000ffffffffff00000000"));
    assertThat(next(endings)).contains("max-frame-size");

    Socket fragments = open(listener);
    send(fragments, FIRST_TEXT, "123");
    send(fragments, MORE, "456");
    assertThat(next(endings)).contains("max-frame-size");

    send(other, TEXT, "12345");
    assertReceives(other, TEXT, "12345");
  }

  @Test
  void aClientThatTricklesAFrameOrNeverShakesHandsIsCutOff() throws Exception {
    Listener listener = listen("frame-timeout = 2 s");
    Socket quiet = open(listener);
    Socket silent = dial(listener);
    Socket slow = open(listener);
    slow.getOutputStream().write(HexFormat.of().parseHex("81feffff00000000"));
    trickleUntilCutOff(slow);
    assertThat(next(endings)).contains("frame-timeout");
    assertThat(readToEnd(silent)).isEmpty();
    send(quiet, TEXT, "still here");
    assertReceives(quiet, TEXT, "still here");
  }

  @ParameterizedTest
  @CsvSource({
    "text that is not UTF-8, 818200000000c328, 1007",
    "half a surrogate pair, 818300000000eda0bd, 1007",
    "text that ends within a character, 01810000000061 808100000000c3, 1007",
    "bytes that a text gate cannot read, 828100000000ff, 1007",
    "a reason that is not UTF-8, 88830000000003e8ff, 1007",
    "a frame that is too large, 818600000000616161616161, 1009",
    "fragments that are too large, 018300000000616161 808300000000616161, 1009",
    "no mask, 810161, 1002",
    "a reserved bit, c1810000000061, 1002",
    "a reserved opcode, 838000000000, 1002",
    "a ping in fragments, 098000000000, 1002",
    "a continuation of nothing, 80810000000061, 1002",
    "a status that may not be sent, 88820000000003ed, 1002"
  })
  void aPeerThatBreaksARuleIsToldWhich(String what, String hex, int status) throws Exception {
    Socket client = open(listen("max-frame-size = 5"));
    client.getOutputStream().write(HexFormat.of().parseHex(hex.replace(" ", "")));
    client.getOutputStream().write(new byte[300_000]); // Unread, this would cause a reset.
    assertClosesWith(client, status);
    assertThat(next(endings)).isNotEqualTo(IN_ORDER);
  }

  @Test
  void aCharacterMayBeSplitBetweenFragments() throws Exception {
    Socket client = open(listen(""));
    client.getOutputStream().write(HexFormat.of().parseHex("018100000000c5808100000000bc"));
    assertReceives(client, TEXT, "ż");
  }

  @Test
  void anIdlePeerAndThoseOfAListenerThatClosesAreToldThatItGoesAway() throws Exception {
    Listener impatient = listen("idle-timeout = 100 ms");
    assertClosesWith(open(impatient), 1001);
    assertThat(next(endings)).contains("idle-timeout");
    await().until(() -> impatient.connections() == 0); // Though the peer never hangs up.

    Listener listener = listen("");
    Socket client = open(listener);
    send(client, TEXT, "here");
    assertReceives(client, TEXT, "here");
    listener.close();
    assertClosesWith(client, 1001);
  }

  @Test
  void aClientThatPingsAndNeverReadsIsCutOff() throws Exception {
    Socket client = open(listen(""));
    await()
        .ignoreExceptions()
        .until(
            () -> {
              for (int i = 0; i < 10_000 && endings.isEmpty(); i++) {
                send(client, PING, "p".repeat(125));
              }
              return !endings.isEmpty();
            });
    assertThat(next(endings)).contains("pings");
  }

  @Test
  void aClientThatNeverReadsIsCutOff() throws Exception {
    Listener listener =
        Gate.webSocketBinary()
            .limits(limits("write-timeout = 200 ms"))
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  connection.out().tell(new byte[16 << 20]);
                  return echo(byte[].class).apply(connection);
                });
    open(listener);
    assertThat(next(endings)).contains("write-timeout");
    await().until(() -> listener.connections() == 0);
  }

  @Test
  void aConnectionCountsBeforeItsHandshake() throws Exception {
    Listener listener = listen("max-connections = 1");
    Socket first = dial(listener);
    await().until(() -> listener.connections() == 1);
    assertThat(readToEnd(dial(listener))).isEmpty();
    assertThat(shakeHands(first, "")).contains("101");
  }

  @Test
  void onlyAllowedPagesMayConnect() throws Exception {
    Listener listener = listen("allowed-origins = [\"https://friend.test\"]");
    assertThat(shakeHands(dial(listener), "Origin: http://gate.test\r\n")).contains("101");
    assertThat(shakeHands(dial(listener), "Origin: https://friend.test\r\n")).contains("101");
    assertThat(shakeHands(dial(listener), "Origin: https://stranger.test\r\n")).contains("403");
  }

  @Test
  void otherRequestsGoToTheirHandlerAndThenTheConnectionCloses() throws Exception {
    Socket refused = dial(listen(""));
    write(refused, "GET / HTTP/1.1\r\nHost: gate.test\r\n\r\n");
    assertThat(readLine(refused)).contains("426");

    Socket served =
        dial(
            Gate.webSocketText()
                .limits(limits("frame-timeout = 1 hour"))
                .otherRequests(
                    request -> node.vertx().setTimer(1, later -> request.response().end("a page")))
                .listen(node, ANY_PORT, echo(String.class)));
    write(served, "GET / HTTP/1.1\r\nHost: gate.test\r\n\r\n");
    assertThat(readToEnd(served)).startsWith("HTTP/1.1 200").endsWith("a page");
  }

  private Listener listen(String limits) {
    return Gate.webSocketText().limits(limits(limits)).listen(node, ANY_PORT, echo(String.class));
  }

  private Socket open(Listener listener) throws IOException {
    Socket socket = dial(listener);
    assertThat(shakeHands(socket, "")).contains("101");
    return socket;
  }

  private static String shakeHands(Socket socket, String headers) throws IOException {
    write(
        socket,
        "GET /talk?a=1 HTTP/1.1\r\nHost: gate.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
            + headers
            + "\r\n");
    String status = readLine(socket);
    String header = status;
    while (!header.isBlank()) {
      header = readLine(socket);
    }
    return status;
  }

  private static void send(Socket socket, int kind, String text) throws IOException {
    byte[] payload = text.getBytes(UTF_8);
    byte[] frame = new byte[6 + payload.length];
    frame[0] = (byte) kind;
    frame[1] = (byte) (0x80 | payload.length);
    System.arraycopy(payload, 0, frame, 6, payload.length);
    socket.getOutputStream().write(frame);
  }

  private static void assertClosesWith(Socket socket, int status) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(socket.getInputStream().readAllBytes());
    assertThat(Byte.toUnsignedInt(rest.get())).isEqualTo(CLOSE);
    assertThat((int) rest.get()).as("the length of the last frame").isEqualTo(rest.remaining());
    assertThat((int) rest.getShort()).isEqualTo(status);
  }

  private static void assertReceives(Socket socket, int kind, String text) throws IOException {
    assertThat(socket.getInputStream().read()).isEqualTo(kind);
    int length = socket.getInputStream().read();
    assertThat(socket.getInputStream().readNBytes(length)).asString(UTF_8).isEqualTo(text);
  }
}
