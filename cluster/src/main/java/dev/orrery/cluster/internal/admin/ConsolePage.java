package dev.orrery.cluster.internal.admin;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The files of the web console. They are the same on every node, and say nothing of it. */
final class ConsolePage {
  /** Allows these files, and no other script or style. */
  static final String POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private static final String PREACT = "/META-INF/resources/webjars/preact/10.28.0/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "preact.js", PREACT + "dist/preact.umd.js",
          "preact-hooks.js", PREACT + "hooks/dist/hooks.umd.js",
          "uplot.js", UPLOT + "dist/uPlot.iife.min.js",
          "uplot.css", UPLOT + "dist/uPlot.min.css");
  private static final Map<String, String> TYPES =
      Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");

  record File(String type, Buffer content) {}

  /** Only files that exist get in. */
  private final Map<String, File> files = new ConcurrentHashMap<>();

  File document() {
    return file("console.html");
  }

  /**
   * @throws Refusal if there is none of that name
   */
  File file(String name) {
    return files.computeIfAbsent(name, ConsolePage::load);
  }

  private static File load(String name) {
    String path = LIBRARIES.getOrDefault(name, "/orrery/console/" + name);
    boolean plain = name.matches("[a-z-]+\\.(html|css|js)");
    try (InputStream in = plain ? ConsolePage.class.getResourceAsStream(path) : null) {
      if (in == null) {
        throw new Refusal(404, "The class path has no " + path);
      }
      String type = TYPES.get(name.substring(name.indexOf('.') + 1));
      return new File(type + "; charset=utf-8", Buffer.buffer(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
