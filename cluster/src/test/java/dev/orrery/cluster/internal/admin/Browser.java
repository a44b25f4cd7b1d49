package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.cluster.TestCluster;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Headless Chromium, through the chromedriver on the PATH. It can resolve no name. */
final class Browser implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = TestCluster.freePort();
  private final Process driver;
  private String session;

  Browser() throws IOException {
    driver = new ProcessBuilder("chromedriver", "--port=" + port, "--silent").start();
  }

  void open(String url) {
    if (session == null) {
      start();
    }
    command("POST", session + "/url", JsonObject.of("url", url));
  }

  /** Evaluates a JavaScript expression, and awaits it if it is a promise. */
  Object eval(String expression) {
    return command(
        "POST",
        session + "/execute/sync",
        JsonObject.of("script", "return " + expression, "args", List.of()));
  }

  String text(String selector) {
    return (String) eval("document.querySelector('" + selector + "').textContent");
  }

  int count(String selector) {
    return (Integer) eval("document.querySelectorAll('" + selector + "').length");
  }

  /** What the page has logged since the last call, such as errors and breaches of its policy. */
  String log() {
    return command("POST", session + "/se/log", JsonObject.of("type", "browser")).toString();
  }

  byte[] screenshot() {
    return Base64.getDecoder().decode((String) command("GET", session + "/screenshot", null));
  }

  @Override
  public void close() {
    try (client) {
      if (session != null) {
        command("DELETE", session, null);
      }
    } finally {
      driver.descendants().forEach(ProcessHandle::destroy);
      driver.destroy();
    }
  }

  private void start() {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> command("GET", "/status", null) != null);
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--hide-scrollbars",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    JsonObject screen =
        JsonObject.of(
            "width", 1360, "height", 900, "pixelRatio", 1, "mobile", false, "touch", false);
    JsonObject options =
        JsonObject.of("args", flags, "mobileEmulation", JsonObject.of("deviceMetrics", screen));
    JsonObject wanted = JsonObject.of("alwaysMatch", JsonObject.of("goog:chromeOptions", options));
    JsonObject made =
        (JsonObject) command("POST", "/session", JsonObject.of("capabilities", wanted));
    session = "/session/" + made.getString("sessionId");
  }

  private Object command(String method, String path, JsonObject body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(
                method,
                body == null ? BodyPublishers.noBody() : BodyPublishers.ofString(body.encode()))
            .build();
    HttpResponse<String> response = client.sendAsync(request, BodyHandlers.ofString()).join();
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new JsonObject(response.body()).getValue("value");
  }
}
