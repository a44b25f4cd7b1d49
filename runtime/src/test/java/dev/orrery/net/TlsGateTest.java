package dev.orrery.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.PfxOptions;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsGateTest extends GateFixture {
  @TempDir static Path folder;

  private final PfxOptions keys =
      new PfxOptions().setPath(folder.resolve("keys.p12").toString()).setPassword("changeit");
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

  @BeforeAll
  static void makeKeys() throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-keystore", "keys.p12"));
    command.addAll(List.of("-storepass", "changeit", "-dname", "CN=gate"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1"));
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
  }

  @Test
  void bothEndsProveThemselvesAndStrangersGetNoService() throws Exception {
    Gate<String> gate =
        Gate.lines()
            .serverOptions(
                new NetServerOptions()
                    .setSsl(true)
                    .setKeyCertOptions(keys)
                    .setTrustOptions(keys)
                    .setClientAuth(ClientAuth.REQUIRED));
    Listener listener =
        gate.listen(
            node,
            ANY_PORT,
            connection -> {
              connection.out().tell(connection.sslSession().orElseThrow().getProtocol());
              return echo(String.class).apply(connection);
            });

    Socket plain = dial(listener);
    write(plain, "hello in the clear\n");
    assertThat(readToEnd(plain)).doesNotContain("hello");

    NetClientOptions distrusting =
        new NetClientOptions().setSsl(true).setHostnameVerificationAlgorithm("HTTPS");
    assertThat(
            gate.clientOptions(distrusting).connect(node, at(listener.port()), echo(String.class)))
        .failsWithin(PATIENCE_SECONDS, SECONDS);
    assertThat(listener.connections()).isZero();

    Connection<String> connection =
        gate.clientOptions(distrusting.setTrustOptions(keys).setKeyCertOptions(keys))
            .connect(
                node,
                at(listener.port()),
                c -> serve(String.class, c, (context, line) -> answers.add(line)))
            .toCompletableFuture()
            .get(PATIENCE_SECONDS, SECONDS);
    connection.out().tell("secret");
    assertThat(next(answers)).startsWith("TLS");
    assertThat(next(answers)).isEqualTo("secret");
    assertThat(connection.sslSession().orElseThrow().getPeerPrincipal()).hasToString("CN=gate");
    connection.close();
    assertThat(List.of(next(endings), next(endings))).containsOnly(IN_ORDER);
  }

  @Test
  void aPeerThatEndsItsOutputGetsItsAnswers() throws Exception {
    Listener listener =
        Gate.lines()
            .serverOptions(new NetServerOptions().setSsl(true).setKeyCertOptions(keys))
            .listen(node, ANY_PORT, echo(String.class));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, keys.getTrustManagerFactory(node.vertx()).getTrustManagers(), null);
    try (Socket client =
        tls.getSocketFactory().createSocket(dial(listener), "127.0.0.1", listener.port(), true)) {
      write(client, "a\nb\nquit");
      client.shutdownOutput();
      assertThat(readToEnd(client)).isEqualTo("a\nb\n");
    }
  }

  @Test
  void aWebSocketRunsOverTls() throws Exception {
    Listener listener =
        Gate.webSocketText()
            .serverOptions(new HttpServerOptions().setSsl(true).setKeyCertOptions(keys))
            .listen(node, ANY_PORT, echo(String.class));
    WebSocketClient client =
        node.vertx()
            .createWebSocketClient(new WebSocketClientOptions().setSsl(true).setTrustOptions(keys));
    WebSocket socket = client.connect(listener.port(), "127.0.0.1", "/").await();
    socket.textMessageHandler(answers::add).writeTextMessage("secret");
    assertThat(next(answers)).isEqualTo("secret");
    client.close().await();
  }

  @Test
  void aMissingKeyFileIsNamed() {
    Gate<String> gate =
        Gate.lines()
            .serverOptions(
                new NetServerOptions().setSsl(true).setKeyCertOptions(keys.setPath("lost.p12")));
    assertThatThrownBy(() -> gate.listen(node, ANY_PORT, echo(String.class)))
        .hasMessageContaining("lost.p12");
  }
}
