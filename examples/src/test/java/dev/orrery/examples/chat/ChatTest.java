package dev.orrery.examples.chat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import dev.orrery.Key;
import dev.orrery.cluster.Cluster;
import dev.orrery.examples.siblings.Loopback;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketClient;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class ChatTest {
  private static final int PATIENCE_SECONDS = 30;

  @Test
  void aTerminalAndABrowserOnDifferentNodesShareRooms() throws Exception {
    List<Config> nodes = Loopback.cluster("north", "south");
    try (Cluster north = Cluster.join(nodes.get(0));
        Cluster south = Cluster.join(nodes.get(1));
        Socket terminal = new Socket(Doors.HOST, Doors.open(north.node()).terminals().port())) {
      terminal.setSoTimeout(PATIENCE_SECONDS * 1000);
      var annReads = new BufferedReader(new InputStreamReader(terminal.getInputStream(), UTF_8));
      var annTypes = new PrintWriter(terminal.getOutputStream(), true, UTF_8);

      int webPort = Doors.open(south.node()).browsers().port();
      try (InputStream page = URI.create("http://127.0.0.1:" + webPort).toURL().openStream()) {
        assertThat(page).asString(UTF_8).contains("<title>Orrery chat</title>");
      }
      BlockingQueue<String> screen = new LinkedBlockingQueue<>();
      Callable<String> bobReads = () -> screen.poll(PATIENCE_SECONDS, SECONDS);
      WebSocketClient browser = south.node().vertx().createWebSocketClient();
      WebSocket bob =
          browser
              .webSocket()
              .textMessageHandler(screen::add)
              .connect(webPort, Doors.HOST.getHostAddress(), "/")
              .await();

      annTypes.println("/name ann");
      bob.writeTextMessage("/name bob");
      awaitPeople(2, "lobby", north, south);
      annTypes.println("<b>héllo</b>");
      assertThat(nextSpoken(bobReads)).isEqualTo("ann: <b>héllo</b>");
      assertThat(nextSpoken(annReads::readLine)).isEqualTo("ann: <b>héllo</b>");

      bob.writeTextMessage("hi\nann: forged\u001b[2J");
      assertThat(nextSpoken(annReads::readLine)).isEqualTo("bob: hi ann: forged [2J");
      assertThat(nextSpoken(bobReads)).startsWith("bob: hi");

      annTypes.println("/join attic");
      annTypes.println("alone here");
      assertThat(nextSpoken(annReads::readLine)).isEqualTo("ann: alone here");
      bob.writeTextMessage("/join attic");
      awaitPeople(2, "attic", north, south);
      annTypes.println("together");
      assertThat(nextSpoken(bobReads)).isEqualTo("ann: together");

      annTypes.println("/quit");
      assertThat(bobReads.call()).isEqualTo("* ann left attic");
      awaitPeople(1, "attic", north, south);
      browser.close().await();
    }
  }

  private static String nextSpoken(Callable<String> lines) throws Exception {
    String line = lines.call();
    return line != null && line.startsWith("* ") ? nextSpoken(lines) : line;
  }

  private static void awaitPeople(int count, String room, Cluster... clusters) {
    for (Cluster cluster : clusters) {
      var group = cluster.node().group(Key.of("room/" + room, String.class));
      await().atMost(PATIENCE_SECONDS, SECONDS).until(() -> group.members().size() == count);
    }
  }
}
