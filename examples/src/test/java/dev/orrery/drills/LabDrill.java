package dev.orrery.drills;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The other drills prove nothing unless the lab's faults are real. */
class LabDrill {
  /** Listens and dials as it is told, with no Orrery involved. */
  public static final class Sockets {
    public static void main(String[] args) throws IOException {
      List<AutoCloseable> open = new ArrayList<>();
      Commands.serve(
          words -> {
            int port = Integer.parseInt(words.get(1));
            if (words.getFirst().equals("listen")) {
              return open.add(new ServerSocket(port));
            }
            Socket socket = new Socket();
            try {
              socket.connect(new InetSocketAddress(words.getFirst(), port), 500);
              return open.add(socket);
            } catch (IOException e) {
              return e.getClass().getSimpleName();
            }
          });
    }
  }

  /** A drill that is about to be killed while its node is frozen. */
  public static final class Doomed {
    public static void main(String[] args) throws IOException {
      Lab lab = Lab.isolated("lab-doomed");
      lab.startAll(Launch.of(Sockets.class), "a").getFirst().freeze();
      Commands.serve(
          words ->
              ProcessHandle.current()
                  .descendants()
                  .map(p -> "" + p.pid())
                  .reduce((a, b) -> a + " " + b)
                  .orElseThrow());
    }
  }

  @Test
  void faultsCutWhatTheySayAndNothingElse() {
    try (Lab lab = Lab.isolated("lab")) {
      List<NodeProcess> nodes = lab.startAll(Launch.of(Sockets.class), "a", "b");
      NodeProcess a = nodes.get(0);
      Network network = lab.network();
      nodes.get(1).ask("listen " + Network.MEMBER_PORT);
      nodes.get(1).ask("listen " + Network.BUS_PORT);
      String member = network.address("b") + " " + Network.MEMBER_PORT;
      String bus = network.address("b") + " " + Network.BUS_PORT;
      assertThat(network.namespace("a").run("ip", "route").lines())
          .singleElement()
          .asString()
          .startsWith("192.0.2.0/24");

      assertThat(List.of(a.ask(member), a.ask(bus))).containsOnly("true");
      assertThat(network.resetBus("a")).isOne();
      assertThat(network.resetBus("a")).isZero();

      network.blockBus("b");
      assertThat(List.of(a.ask(member), a.ask(bus)))
          .containsExactly("true", "SocketTimeoutException");
      network.partition("b");
      assertThat(a.ask(member)).isEqualTo("SocketTimeoutException");
      network.heal();
      assertThat(List.of(a.ask(member), a.ask(bus))).containsOnly("true");

      network.divertBus("b", 9);
      assertThat(a.ask(bus)).isEqualTo("ConnectException");
    }
  }

  @Test
  void nothingOutlivesADrillThatIsKilled() {
    try (Lab lab = Lab.isolated("lab-killed")) {
      NodeProcess drill = lab.startAll(Launch.of(Doomed.class), "drill").getFirst();
      List<Path> namespaces =
          List.of(drill.ask("pids").split(" ")).stream()
              .map(pid -> Path.of("/proc", pid, "ns/net"))
              .toList();
      assertThat(namespaces).hasSize(3).allMatch(Files::exists);

      drill.kill();

      await().atMost(PATIENCE).until(() -> namespaces.stream().noneMatch(Files::exists));
    }
  }
}
