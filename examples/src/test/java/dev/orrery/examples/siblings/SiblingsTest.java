package dev.orrery.examples.siblings;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class SiblingsTest {
  static final class PrintsSeeds {
    public static void main(String[] args) throws Exception {
      System.out.println(args[0] + ConfigFactory.load().getStringList("orrery.cluster.seeds"));
      new CountDownLatch(1).await();
    }
  }

  static final class Parent {
    public static void main(String[] args) throws Exception {
      new Siblings().start(HoldsASocket.class, ConfigFactory.empty(), args).waitFor();
    }
  }

  static final class HoldsASocket {
    public static void main(String[] args) throws Exception {
      try (var socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]))) {
        socket.getInputStream().read();
      }
    }
  }

  @Test
  void aSiblingGetsItsSettingsAndArgumentsAndEndsOnClose() throws Exception {
    Config settings = Loopback.cluster("a", "b").getFirst();
    Process sibling;
    try (var siblings = new Siblings(Redirect.PIPE)) {
      sibling = siblings.start(PrintsSeeds.class, settings, "two words");
      assertThat(sibling.inputReader().readLine())
          .isEqualTo("two words" + settings.getStringList("orrery.cluster.seeds"));
    }
    assertThat(sibling.isAlive()).isFalse();
  }

  @Test
  void aSiblingEndsWhenItsParentIsKilled() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var siblings = new Siblings(Redirect.DISCARD)) {
      Process parent =
          siblings.start(Parent.class, ConfigFactory.empty(), "" + server.getLocalPort());
      try (Socket child = server.accept()) {
        parent.destroyForcibly();
        child.setSoTimeout((int) SECONDS.toMillis(60));
        assertThat(child.getInputStream().read()).isEqualTo(-1);
      }
    }
  }
}
