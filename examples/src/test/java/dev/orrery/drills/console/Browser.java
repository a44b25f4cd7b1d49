package dev.orrery.drills.console;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.examples.siblings.Loopback;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;

/**
 * Headless Chromium, through the chromedriver on the PATH. It reaches only loopback and one host.
 */
public final class Browser implements AutoCloseable {
  static final String ENTER = "\uE007";
  static final String TAB = "\uE004";
  static final int WIDE = 1360;
  static final int PHONE = 390;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = Loopback.freePorts(1).getFirst();
  private final String host;
  private final Process driver;
  private String session;

  public Browser(String host) throws IOException {
    this.host = host;
    driver = new ProcessBuilder("chromedriver", "--port=" + port, "--silent").start();
  }

  public static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).pollInterval(Duration.ofMillis(250)).untilAsserted(assertion);
  }

  public void open(String url) {
    if (session == null) {
      start();
    }
    command("POST", session + "/url", JsonObject.of("url", url));
  }

  /** Evaluates a JavaScript expression, and awaits it if it is a promise. */
  public Object eval(String expression, Object... arguments) {
    return run("return " + expression, arguments);
  }

  /** As it is shown; empty if there is no such element. */
  public String text(String selector) {
    return (String) eval("document.querySelector(arguments[0])?.innerText ?? ''", selector);
  }

  /** Waits until the element shows all of these. */
  public void see(String selector, String... texts) {
    eventually(() -> assertThat(text(selector)).as(() -> text("body")).contains(texts));
  }

  int count(String selector) {
    return (Integer) eval("document.querySelectorAll(arguments[0]).length", selector);
  }

  /**
   * Clicks, with the mouse, the first visible link or button within the selector with that text.
   */
  void click(String within, String text) {
    String find =
        """
        [...document.querySelectorAll(`${arguments[0]} :is(a, button)`)]
            .find(it => it.checkVisibility() && it.textContent.startsWith(arguments[1])) ?? null""";
    // A row may move or go between the finding and the click.
    eventually(
        () -> {
          Object found = eval(find.strip(), within, text);
          assertThat(found).as(() -> text + " in " + text(within)).isNotNull();
          Object id = ((JsonObject) found).iterator().next().getValue();
          command("POST", session + "/element/" + id + "/click", JsonObject.of());
        });
  }

  /** Replaces a field's text, as a paste does, and presses Enter. */
  public void submit(String field, String text) {
    eventually(() -> assertThat(count(field)).as(field).isPositive());
    run("const it = document.querySelector(arguments[0]); it.focus(); it.select()", field);
    devTools("Input.insertText", JsonObject.of("text", text));
    press(ENTER);
  }

  void press(String key) {
    List<JsonObject> stroke =
        List.of(
            JsonObject.of("type", "keyDown", "value", key),
            JsonObject.of("type", "keyUp", "value", key));
    JsonObject keyboard = JsonObject.of("type", "key", "id", "keyboard", "actions", stroke);
    command("POST", session + "/actions", JsonObject.of("actions", List.of(keyboard)));
  }

  public void resize(int width, int height) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        JsonObject.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Prefers "light" or "dark", and no motion, which would keep a core busy. */
  void colors(String scheme) {
    List<JsonObject> features =
        List.of(
            JsonObject.of("name", "prefers-color-scheme", "value", scheme),
            JsonObject.of("name", "prefers-reduced-motion", "value", "reduce"));
    devTools("Emulation.setEmulatedMedia", JsonObject.of("features", features));
  }

  /**
   * Holds the view to all of axe's rules, wide in one color scheme and on a phone in the other.
   * With -Dconsole.pictures=true it leaves a picture of each in the folder.
   */
  void inspect(Path folder, String name, boolean wideIsDark) {
    for (int width : List.of(PHONE, WIDE)) {
      String scheme = (width == WIDE) == wideIsDark ? "dark" : "light";
      resize(width, 900);
      colors(scheme);
      if (Boolean.getBoolean("console.pictures")) {
        photograph(folder.resolve("%s-%d-%s.png".formatted(name, width, scheme)), width);
      }
      assertThat(violations()).as("%s at %d px, %s", name, width, scheme).isEmpty();
      assertThat(eval("document.documentElement.scrollWidth")).as(name).isEqualTo(width);
    }
  }

  public List<?> violations() {
    if (eval("typeof axe").equals("undefined")) {
      run(axe());
    }
    return ((JsonArray)
            eval(
                """
                axe.run({ preload: false, resultTypes: ['violations'] }).then(result => result.violations
                    .flatMap(rule => rule.nodes.map(it => `${rule.id}: ${it.html} ${it.failureSummary}`)))"""))
        .getList();
  }

  /** What the page has logged since the last call, such as errors and breaches of its policy. */
  String log() {
    return command("POST", session + "/se/log", JsonObject.of("type", "browser")).toString();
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

  private void photograph(Path file, int width) {
    int height = Math.min(1600, (Integer) eval("document.documentElement.scrollHeight"));
    JsonObject clip = JsonObject.of("x", 0, "y", 0, "width", width, "height", height, "scale", 1);
    JsonObject shot =
        (JsonObject)
            devTools(
                "Page.captureScreenshot",
                JsonObject.of("captureBeyondViewport", true, "clip", clip));
    try {
      Files.write(file, Base64.getDecoder().decode(shot.getString("data")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Axe's script. The first call on a machine installs it, so it needs the network. */
  static String axe() {
    try {
      Process finder =
          new ProcessBuilder("../.ci/axe").redirectError(ProcessBuilder.Redirect.INHERIT).start();
      return Files.readString(
          Path.of(new String(finder.getInputStream().readAllBytes(), UTF_8).strip()));
    } catch (IOException e) {
      throw new UncheckedIOException("The drill needs axe, which .ci/axe installs with npm", e);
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
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE " + host));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox");
    }
    JsonObject options = JsonObject.of("goog:chromeOptions", JsonObject.of("args", flags));
    JsonObject wanted = JsonObject.of("capabilities", JsonObject.of("alwaysMatch", options));
    session =
        "/session/" + ((JsonObject) command("POST", "/session", wanted)).getString("sessionId");
    resize(WIDE, 900);
    colors("light");
  }

  private Object run(String script, Object... arguments) {
    return command(
        "POST",
        session + "/execute/sync",
        JsonObject.of("script", script, "args", List.of(arguments)));
  }

  private Object devTools(String name, JsonObject parameters) {
    return command(
        "POST", session + "/goog/cdp/execute", JsonObject.of("cmd", name, "params", parameters));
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
