package dev.orrery.examples.chat;

import static dev.orrery.drills.console.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Node;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.console.Browser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.Socket;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The chat's page in Chromium, beside a terminal. */
class ChatPageDrill {
  private static final String AT_END = "log.scrollHeight - log.scrollTop - log.clientHeight < 8";

  @Test
  void aLongLineArrivesWholeOrIsRefusedWithAReasonAndTheLogFollows() throws IOException {
    try (Node node = Node.start();
        Browser browser = new Browser("127.0.0.1")) {
      Doors doors = Doors.open(node);
      browser.open("http://127.0.0.1:" + doors.browsers().port());
      browser.see("#log", "joined lobby");

      browser.submit("input", "語".repeat(1492));
      browser.see("#log", ": " + "語".repeat(1492));
      browser.submit("input", "x".repeat(2001));
      browser.see("#log", "Not sent: a line may have 2000 characters, not 2001");
      assertThat(browser.eval("document.querySelector('input').value.length")).isEqualTo(2001);
      assertThat(browser.violations()).isEmpty();

      try (Socket terminal = new Socket(Doors.HOST, doors.terminals().port())) {
        terminal.setSoTimeout((int) NodeProcess.PATIENCE.toMillis());
        var reads = new BufferedReader(new InputStreamReader(terminal.getInputStream(), UTF_8));
        var types = new PrintWriter(terminal.getOutputStream(), true, UTF_8);
        types.println("y".repeat(5000));
        assertThat(reads.lines().filter(line -> line.contains("Not sent")).findFirst())
            .contains("* Not sent: a line may have 2000 characters, not 5000");

        browser.resize(390, 300);
        IntStream.range(0, 5).forEach(i -> types.println("line " + i));
        browser.see("#log", "line 4");
        eventually(() -> assertThat(browser.eval(AT_END)).isEqualTo(true));

        // The page hears of its own scrolling with the next frame, and the reader's comes after.
        browser.eval("new Promise(done => requestAnimationFrame(done))");
        browser.eval("new Promise(done => (log.onscrollend = () => done(), log.scrollTo(0, 0)))");
        types.println("while reading");
        browser.see("#log", "while reading");
        assertThat(browser.eval("log.scrollTop")).isEqualTo(0);
      }
    }
  }
}
