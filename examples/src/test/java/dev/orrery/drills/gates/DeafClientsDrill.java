package dev.orrery.drills.gates;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A thousand clients that send and never read, against default limits and a heap of 256 MiB. */
class DeafClientsDrill {
  private static final int CLIENTS = 1000;

  /** Holds a whole line, so that a pause of this JVM does not make a healthy client stall. */
  private static final int ROOMY = 200 * 1024;

  private static final long MIB = 1 << 20;
  private static final byte[] LONG_LINE = ("x".repeat(60_000) + "\n").getBytes(UTF_8);
  private static final byte[] SHORT_LINES =
      "0123456789abcdef0123456789\n".repeat(500).getBytes(UTF_8);
  private static final byte[] ASKS_FOR_MUCH = "more\n".repeat(20).getBytes(UTF_8);

  @Test
  void memoryIsFlatOthersAreServedAndTheDeafAreCutOff() throws Exception {
    try (Lab lab = Lab.loopback("deaf-clients", "gate")) {
      NodeProcess node = lab.start("gate", Launch.of(GateNode.class)).awaitReady();
      var gate =
          new InetSocketAddress(InetAddress.getLoopbackAddress(), (int) number(node, "port"));
      long idleHeap = number(node, "heap");
      CountDownLatch cutOff = new CountDownLatch(CLIENTS);
      long heap = 0;
      long direct = 0;
      int served = 0;
      try (Socket healthy = dial(gate, ROOMY)) {
        for (int i = 0; i < CLIENTS; i++) {
          byte[] bytes = i % 100 == 0 ? ASKS_FOR_MUCH : i % 100 == 1 ? SHORT_LINES : LONG_LINE;
          Socket deaf = dial(gate, 16 * 1024);
          Thread.startVirtualThread(() -> sendUntilCutOff(deaf, bytes, cutOff));
        }
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        do {
          assertThat(System.nanoTime() - deadline).as("%s still send", cutOff).isNegative();
          assertEchoes(healthy, LONG_LINE);
          try (Socket newcomer = dial(gate, ROOMY)) {
            assertEchoes(newcomer, "hello\n".getBytes(UTF_8));
          }
          served++;
          heap = Math.max(heap, number(node, "heap"));
          direct = Math.max(direct, number(node, "direct"));
        } while (!cutOff.await(1, TimeUnit.SECONDS));
      }
      await()
          .atMost(PATIENCE)
          .pollInterval(Duration.ofMillis(200))
          .until(() -> number(node, "connections") == 0);
      long afterwards = number(node, "heap");
      System.out.printf(
          "Live heap: %d MiB idle, at most %d, then %d. Direct: at most %d MiB. Served %d times.%n",
          idleHeap / MIB, heap / MIB, afterwards / MIB, direct / MIB, served);

      assertThat(heap).isLessThan(128 * MIB);
      assertThat(direct).isLessThan(128 * MIB);
      assertThat(afterwards).isLessThan(idleHeap + 16 * MIB);
      assertThat(node.log().lines())
          .filteredOn(line -> line.contains("The connection with"))
          .hasSizeBetween(1, 50);
    }
  }

  private static long number(NodeProcess node, String command) {
    return Long.parseLong(node.ask(command));
  }

  private static Socket dial(InetSocketAddress gate, int bufferBytes) throws IOException {
    Socket socket = new Socket();
    socket.setSoTimeout((int) PATIENCE.toMillis());
    socket.setReceiveBufferSize(bufferBytes);
    socket.setSendBufferSize(bufferBytes);
    socket.connect(gate);
    return socket;
  }

  private static void assertEchoes(Socket socket, byte[] line) throws IOException {
    socket.getOutputStream().write(line);
    assertThat(socket.getInputStream().readNBytes(line.length)).isEqualTo(line);
  }

  private static void sendUntilCutOff(Socket socket, byte[] bytes, CountDownLatch cutOff) {
    try (socket) {
      while (true) {
        socket.getOutputStream().write(bytes);
      }
    } catch (IOException e) {
      cutOff.countDown();
    }
  }
}
