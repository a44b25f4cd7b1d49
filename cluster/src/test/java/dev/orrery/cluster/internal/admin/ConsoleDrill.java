package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.node.ClusterNode;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

/** The web console in headless Chromium. It leaves its picture in target/console.png. */
class ConsoleDrill {
  private static final String TAG = "<img src=x onerror=\"window.ran=true\">";
  private static final Service<String> IDLE = (context, message) -> {};

  @Test
  void thePageShowsALiveClusterAndKeepsNamesAsText() throws IOException {
    try (TestCluster cluster =
            TestCluster.start(3, "orrery.cluster { name = shop, voters = [n0, n1, n2] }");
        Ports ports = new Ports();
        Browser browser = new Browser()) {
      Http admin = ports.open(cluster.get(0));
      ports.open(cluster.get(1));
      ports.open(cluster.get(2));
      browser.open("http://127.0.0.1:" + admin.port() + "/");
      eventually(() -> assertThat(browser.count(".planet")).isEqualTo(3));
      eventually(() -> assertThat(browser.count(".unready")).isZero());

      List.of(0, 1, 2).forEach(node -> Shop.run(cluster.get(node), 20 + 25 * node));

      eventually(
          () -> assertThat(browser.text("#dead-letters")).contains("MAILBOX_FULL", "mailer@"));
      eventually(() -> assertThat(browser.count(".shards i:not(.vacant)")).isEqualTo(64 + 32));
      eventually(() -> assertThat(browser.count(".link .dots")).isEqualTo(6));
      eventually(() -> assertThat(browser.text("#services")).contains("mailer@n0", "checkout"));
      Files.write(Path.of("target", "console.png"), browser.screenshot());

      Cluster odd = cluster.add("orrery.node.name = \"<b>n3</b>\"");
      ports.open(odd);
      Handle<String> tag =
          odd.node()
              .spawn(
                  Spec.<String>of(String.class, () -> (context, message) -> context.sleep(PATIENCE))
                      .on(Dispatcher.sequential())
                      .mailbox(500)
                      .named(Key.of(TAG, String.class)));
      eventually(
          () -> {
            IntStream.range(0, 600).forEach(i -> tag.tell(TAG));
            assertThat(browser.text("#services")).contains(TAG);
            assertThat(browser.text("#dead-letters")).contains(TAG);
          });
      assertThat(browser.text("#orbit")).contains("<b>n3</b>");
      assertThat(browser.count("img, b")).isZero();
      assertThat(browser.eval("window.ran")).isNull();
      assertThat(browser.log()).isEqualTo("[]");

      odd.node().stop(tag);
      odd.close();
      eventually(() -> assertThat(browser.count(".planet")).isEqualTo(3));
      ports.close();
      eventually(() -> assertThat(browser.text("#status")).contains("No answer"));
    }
  }

  @Test
  void beyondLoopbackThePageWorksWithTheTokenAndAnotherOriginGetsNothing() throws IOException {
    try (Cluster cluster = Cluster.join(ConfigFactory.empty());
        Browser browser = new Browser()) {
      var vertx = cluster.node().vertx();
      Routes routes = new Routes(new Guard(false, Optional.of(Ports.TOKEN)));
      routes.serve((ClusterNode) cluster);
      HttpServer admin =
          vertx
              .createHttpServer()
              .requestHandler(routes.router(vertx))
              .listen(0, "127.0.0.1")
              .await();
      HttpServer other =
          vertx
              .createHttpServer()
              .requestHandler(
                  request -> request.response().putHeader("Content-Type", "text/html").end("<p>"))
              .listen(0, "127.0.0.1")
              .await();

      browser.open("http://me:" + Ports.TOKEN + "@127.0.0.1:" + admin.actualPort() + "/");
      eventually(() -> assertThat(browser.count(".planet")).isOne());

      browser.open("http://127.0.0.1:" + other.actualPort() + "/");
      String fetch =
          "fetch('http://127.0.0.1:"
              + admin.actualPort()
              + "/api/%s', {credentials: 'include', %s}).then(() => 'ok', () => 'failed')";
      assertThat(browser.eval(fetch.formatted("members", ""))).isEqualTo("failed");
      assertThat(browser.eval(fetch.formatted("drain", "method: 'POST', mode: 'no-cors'")))
          .isEqualTo("failed");
      assertThat(((ClusterNode) cluster).notReady()).isEmpty();
    }
  }

  @Test
  void aMillionServicesCanBePagedRankedAndCounted() {
    try (Cluster cluster = Cluster.join(ConfigFactory.empty());
        Ports ports = new Ports()) {
      Http admin = ports.open(cluster);
      Spec<String> spec = Spec.of(String.class, () -> IDLE);
      for (int i = 0; i < 1_000_000; i++) {
        cluster.node().spawn(spec);
      }
      cluster.node().spawn(spec.named(Key.of("needle", String.class)));

      assertThat(timed(admin, "/api/services").json().getJsonArray("services")).hasSize(100);
      assertThat(timed(admin, "/api/services?after=900000").json().getJsonArray("services"))
          .hasSize(100);
      assertThat(timed(admin, "/api/services?contains=needle").json().getJsonArray("services"))
          .hasSize(1);
      assertThat(timed(admin, "/api/top").json().getJsonArray("services")).hasSize(20);
      eventually(
          () -> assertThat(timed(admin, "/metrics").body()).contains("orrery_services 1000001.0"));
    }
  }

  /** The third of three requests, so that loading classes is not what is printed. */
  private static Http.Response timed(Http admin, String path) {
    admin.get(path);
    admin.get(path);
    long start = System.nanoTime();
    Http.Response response = admin.get(path);
    System.out.printf("%s took %d ms%n", path, (System.nanoTime() - start) / 1_000_000);
    return response;
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).untilAsserted(assertion);
  }
}
