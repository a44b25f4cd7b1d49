package dev.orrery.cluster;

import static com.typesafe.config.ConfigFactory.parseString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.Key;
import dev.orrery.Registration;
import dev.orrery.cluster.RemoteMessagingTest.Desk;
import dev.orrery.cluster.internal.ctl.CtlCommand;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.cluster.internal.settings.Tls;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TlsTest {
  private Certificates certificates;
  private TestCluster cluster;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    certificates = new Certificates(directory);
    cluster = TestCluster.start(1, certificates.settings("member"));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void nodesWithCertificatesOfOneCaExchangeMessages() {
    Key<Desk> key = RemoteMessagingTest.clerkOn(cluster.node(0));
    try (Cluster second = cluster.add("")) {
      assertThat(second.node().lookup(key).call(Desk.Where::new, TestCluster.PATIENCE))
          .isEqualTo("n0");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNodeWithNoCertificateOrAnotherCasIsNeverUp(boolean hasCertificate) {
    String tls =
        hasCertificate
            ? certificates.settings("stranger")
            : "orrery.cluster.tls { cert-file = \"\", key-file = \"\", ca-file = \"\" }\n";
    List<String> seen = new CopyOnWriteArrayList<>();
    try (Registration listening =
        cluster.get(0).onMemberEvent(event -> seen.add(event.member().name()))) {
      assertThatIllegalStateException()
          .isThrownBy(
              () -> cluster.add(tls + "orrery { node.name = stranger, cluster.join-timeout = 2s }"))
          .withMessageContaining("orrery.cluster.tls");
    }
    assertThat(seen).doesNotContain("stranger");
  }

  /** The bus answers a ping on any connection that it reads from. */
  @ParameterizedTest
  @CsvSource({"member, true", "stranger, false", "nobody, false"})
  void theBusReadsOnlyFromAClientWithTheCasCertificate(String client, boolean answered) {
    NetClientOptions options =
        new NetClientOptions()
            .setSsl(true)
            .setHostnameVerificationAlgorithm("")
            .setTrustOptions(new PemTrustOptions().addCertPath(certificates.file("ca.crt")));
    if (!client.equals("nobody")) {
      options.setKeyCertOptions(
          new PemKeyCertOptions()
              .setCertPath(certificates.file(client + ".crt"))
              .setKeyPath(certificates.file(client + ".key")));
    }
    Endpoint bus = ((ClusterNode) cluster.get(0)).links().self().bus();
    Promise<Boolean> pong = Promise.promise();
    var connector = cluster.node(0).vertx().createNetClient(options);

    connector
        .connect(bus.port(), bus.host())
        .onComplete(
            socket ->
                socket
                    .handler(data -> pong.tryComplete(true))
                    .exceptionHandler(refused -> pong.tryComplete(false))
                    .closeHandler(closed -> pong.tryComplete(false))
                    .write(ping())
                    // It may have been closed before it had these handlers.
                    .onFailure(closed -> pong.tryComplete(false)),
            refused -> pong.tryComplete(false));

    assertThat(pong.future().await()).isEqualTo(answered);
    connector.close().await();
  }

  @Test
  void theBusIsAsStrictAfterItsFilesHaveChanged() throws Exception {
    ClusterNode node = (ClusterNode) cluster.get(0);
    Optional<Tls> before = node.tls();

    Files.writeString(Path.of(certificates.file("ca.crt")), "\n", StandardOpenOption.APPEND);
    await().atMost(TestCluster.PATIENCE).until(() -> !node.tls().equals(before));

    for (String client : List.of("member", "stranger", "nobody")) {
      theBusReadsOnlyFromAClientWithTheCasCertificate(client, client.equals("member"));
    }
  }

  @Test
  void theAdminPortUsesTlsReloadsItAndSaysWhenEachCertificateExpires(@TempDir Path own)
      throws Exception {
    showOnAdminPort("member", own);
    String settings =
        "orrery.admin { port = 0, tls { cert-file = \"%s/tls.crt\", key-file = \"%1$s/tls.key\" } }";
    try (Cluster node = cluster.add(settings.formatted(own))) {
      int port = AdminPort.open(node).port();
      assertThat(ctl(port, "member.crt")).contains(node.self().name());
      assertThat(ctl(port, "stranger.crt")).contains("No TLS with https://");
      assertThat(ctl(port, "ca.crt")).doesNotContain(node.self().name());
      assertThat(ctl(port, "member.crt", "health"))
          .contains("certificate is valid only until")
          .doesNotContain("CA is valid only");

      showOnAdminPort("stranger", own);
      await()
          .atMost(TestCluster.PATIENCE)
          .until(() -> ctl(port, "stranger.crt").contains(node.self().name()));

      // Vert.x shuts a client down once nothing refers to it, even during a request.
      var client =
          node.node()
              .vertx()
              .createHttpClient(
                  new HttpClientOptions()
                      .setSsl(true)
                      .setVerifyHost(false)
                      .setTrustOptions(new PemTrustOptions().addCertPath(own + "/tls.crt")));
      // The port shows a new certificate before the metrics know of it.
      await()
          .atMost(TestCluster.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(metrics(client, port))
                      .contains(
                          expiryLine("bus", "member"),
                          expiryLine("ca", "ca"),
                          expiryLine("admin", "stranger")));
      client.close().await();
    }
  }

  private static String metrics(HttpClient client, int port) {
    return client
        .request(HttpMethod.GET, port, "127.0.0.1", "/metrics")
        .compose(request -> request.send().compose(HttpClientResponse::body))
        .await()
        .toString();
  }

  private String expiryLine(String label, String name) throws Exception {
    return "orrery_tls_expiry_timestamp_seconds{certificate=\"%s\"} %s"
        .formatted(label, (double) expirySeconds(name));
  }

  private void showOnAdminPort(String name, Path folder) throws IOException {
    for (String kind : List.of(".crt", ".key")) {
      Files.copy(
          Path.of(certificates.file(name + kind)),
          folder.resolve("tls" + kind),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private String ctl(int port, String trusted) {
    return ctl(port, trusted, "members");
  }

  private String ctl(int port, String trusted, String command) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    CtlCommand.commandLine(Map.of("ORRERY_ADMIN_TLS_CERT_FILE", certificates.file(trusted)))
        .setOut(out)
        .setErr(out)
        .execute(command, "--url", "" + port);
    return text.toString();
  }

  private long expirySeconds(String name) throws Exception {
    try (InputStream in = Files.newInputStream(Path.of(certificates.file(name + ".crt")))) {
      var certificate = CertificateFactory.getInstance("X.509").generateCertificate(in);
      return ((X509Certificate) certificate).getNotAfter().toInstant().getEpochSecond();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "key-file, absent.key, does not exist",
    "key-file, ca.crt, not an unencrypted PEM key",
    "key-file, stranger.key, not an unencrypted PEM key",
    "ca-file, member.key, not a PEM certificate"
  })
  void aMissingOrWrongFileIsNamed(String setting, String file, String problem) {
    Config config =
        parseString(
            certificates.settings("member")
                + "orrery.cluster.tls.%s = \"%s\"".formatted(setting, certificates.file(file)));

    assertThatThrownBy(() -> Cluster.join(config))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("orrery.cluster.tls." + setting, file, problem);
  }

  /** Wire version 2 and codec 1, then an empty address, reply address, sender and headers. */
  private static Buffer ping() {
    return Buffer.buffer()
        .appendInt(19)
        .appendBytes(new byte[] {2, 1, 0})
        .appendBytes(new byte[12])
        .appendInt(4);
  }
}
