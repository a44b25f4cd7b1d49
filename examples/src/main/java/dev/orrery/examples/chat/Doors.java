package dev.orrery.examples.chat;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.net.Connection;
import dev.orrery.net.Gate;
import dev.orrery.net.Listener;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A node's two ways in. Both give lines of text to the same kind of service. */
record Doors(Listener terminals, Listener browsers) {
  static final InetAddress HOST = InetAddress.getLoopbackAddress();

  static Doors open(Node node) throws IOException {
    // Far above the longest line, so that a guest can say why one is refused.
    Config limits =
        ConfigFactory.parseString(
            "max-frame-size = 256 KiB, idle-timeout = 1 hour, frame-timeout = 2 minutes");
    InetSocketAddress anyPort = new InetSocketAddress(HOST, 0);
    byte[] page = page();
    return new Doors(
        Gate.lines().limits(limits).listen(node, anyPort, Doors::guest),
        Gate.webSocketText()
            .limits(limits)
            .otherRequests(request -> answer(request, page))
            .listen(node, anyPort, Doors::guest));
  }

  private static Spec<String> guest(Connection<String> connection) {
    return Spec.of(String.class, () -> new Guest(connection));
  }

  private static void answer(HttpServerRequest request, byte[] page) {
    if ("/".equals(request.path())) {
      request
          .response()
          .putHeader("Content-Type", "text/html; charset=utf-8")
          .end(Buffer.buffer(page));
    } else {
      request.response().setStatusCode(404).end();
    }
  }

  private static byte[] page() throws IOException {
    try (InputStream in = requireNonNull(Doors.class.getResourceAsStream("chat.html"))) {
      return in.readAllBytes();
    }
  }
}
