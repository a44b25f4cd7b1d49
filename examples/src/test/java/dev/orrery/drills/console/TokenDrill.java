package dev.orrery.drills.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * A port that is bound beyond loopback, in one namespace, and a browser in another. To such an
 * address over plain HTTP a browser sends no Sec-Fetch headers, so loopback cannot stand in for it.
 */
class TokenDrill {
  @Test
  void thePageAsksForTheTokenAndAnotherOriginGetsNothing() {
    try (Lab lab = Lab.isolated("console-token", "node")) {
      // The visitor's namespace has no route to where axe comes from.
      assertThat(Browser.axe()).isNotEmpty();
      NodeProcess node =
          lab.start(
              "node",
              Launch.of(Shop.class).settings("orrery.admin { host = 0.0.0.0, token = sesame }"));
      String host = URI.create("http://" + lab.address("node")).getHost();
      NodeProcess visitor =
          lab.start("visitor", Launch.of(Visitor.class, host, lab.directory().toString()));

      node.awaitReady();
      visitor.send("go");

      assertThat(visitor.awaitExit()).as(visitor::log).isZero();
      assertThat(node.log()).doesNotContain("Draining");
    }
  }

  /** The operator's machine. A failed assertion ends it, with the failure in its log. */
  static final class Visitor {
    private Visitor() {}

    public static void main(String[] args) throws IOException {
      String console = "http://" + args[0] + ":8558/";
      try (Browser browser = new Browser(args[0])) {
        browser.open("about:blank");
        System.in.read();
        signIn(browser, console, Path.of(args[1]));
        comeFromElsewhere(browser, console);
      }
    }

    private static void signIn(Browser browser, String console, Path folder) {
      browser.open(console + "#/history");
      browser.see("h1", "needs its token");
      browser.submit("[name=token]", "simsim");
      browser.see("[role=alert]", "The token is wrong");
      browser.inspect(folder, "token", false);
      assertThat(browser.text("body")).doesNotContain("Joined");
      browser.submit("[name=token]", "sesame");
      browser.see("#history", "Joined");
      assertThat(browser.eval("location.href + document.cookie").toString())
          .doesNotContain("sesame");

      // As when the node's token has changed.
      browser.eval("import('./console/api.js').then(api => api.keepToken('stale'))");
      browser.see("[role=alert]", "The token is wrong");
      browser.eval("document.querySelector('[name=token]').value = 'half-typed'");
      browser.eval("new Promise(later => setTimeout(later, 2500))");
      assertThat(browser.eval("document.querySelector('[name=token]').value"))
          .isEqualTo("half-typed");
      browser.submit("[name=token]", "sesame");
      browser.see("#history", "Joined");
    }

    private static void comeFromElsewhere(Browser browser, String console) throws IOException {
      HttpServer other =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      other.createContext(
          "/",
          exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.close();
          });
      other.start();
      try {
        browser.open("http://127.0.0.1:" + other.getAddress().getPort() + "/");
        String fetch = "fetch('" + console + "%s', {%s}).then(() => 'read', () => 'refused')";
        String bearer = "method: 'POST', headers: {Authorization: 'Bearer sesame'}";
        assertThat(browser.eval(fetch.formatted("metrics", ""))).isEqualTo("refused");
        assertThat(browser.eval(fetch.formatted("api/members", "credentials: 'include'")))
            .isEqualTo("refused");
        assertThat(browser.eval(fetch.formatted("api/drain", "method: 'POST', mode: 'no-cors'")))
            .isEqualTo("refused");
        assertThat(browser.eval(fetch.formatted("api/drain", bearer))).isEqualTo("refused");
      } finally {
        other.stop(0);
      }
    }
  }
}
