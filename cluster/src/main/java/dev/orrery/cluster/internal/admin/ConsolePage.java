package dev.orrery.cluster.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Objects;

/**
 * The web console as one document, with its style and script inside.
 *
 * @param policy a Content-Security-Policy that allows that script and style, and no other
 */
record ConsolePage(String html, String policy) {
  static ConsolePage load() {
    String style = resource("console.css");
    String script = resource("format.js") + resource("orbit.js") + resource("console.js");
    return new ConsolePage(
        resource("console.html")
            .replace("<style></style>", "<style>" + style + "</style>")
            .replace("<script></script>", "<script>" + script + "</script>"),
        ("default-src 'none'; style-src '%s'; script-src '%s'; connect-src 'self'; img-src data:;"
                + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
            .formatted(hash(style), hash(script)));
  }

  private static String resource(String name) {
    try (InputStream in = ConsolePage.class.getResourceAsStream("/orrery/console/" + name)) {
      // A browser hashes the text with its line ends as LF.
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8).replace("\r", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "sha256-" + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
