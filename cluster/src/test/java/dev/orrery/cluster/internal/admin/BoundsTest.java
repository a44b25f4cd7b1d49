package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The admin port under more than it can take, and on a node that has no thread to spare. */
@ExtendWith(SharedCluster.class)
class BoundsTest {
  private static final String LARGE_ANSWER =
      "GET /console/uplot.js HTTP/1.1\r\nHost: localhost\r\n\r\n";

  @Test
  void probesMetricsAndOtherMembersAnswerWhileNoVirtualThreadCanRun(TestCluster cluster) {
    AtomicBoolean hogging = new AtomicBoolean(true);
    AtomicInteger hogs = new AtomicInteger();
    int carriers = Runtime.getRuntime().availableProcessors();
    try (Ports ports = new Ports()) {
      Http admin = ports.open(cluster.get(0));
      ports.open(cluster.get(1));
      for (int i = 0; i < carriers; i++) {
        Thread.startVirtualThread(
            () -> {
              hogs.incrementAndGet();
              while (hogging.get()) {
                Thread.onSpinWait();
              }
            });
      }
      await().atMost(PATIENCE).until(() -> hogs.get() == carriers);

      for (String path : List.of("/livez", "/metrics", "/api/health", "/api/top?node=n1")) {
        assertThat(admin.get(path).status()).as(path).isEqualTo(200);
      }
    } finally {
      hogging.set(false);
    }
  }

  @Test
  void requestsPastTheLimitAreRefusedUntilOneEnds() {
    RequestThreads threads = new RequestThreads("test", 1, 2);
    CompletableFuture<String> gate = new CompletableFuture<>();
    List<CompletableFuture<String>> running =
        List.of(threads.run(gate::join), threads.run(gate::join));

    assertThatThrownBy(() -> threads.run(() -> "third")).hasMessageContaining("2 requests");
    gate.complete("done");
    running.forEach(CompletableFuture::join);
    assertThat(threads.run(() -> "again").join()).isEqualTo("again");
  }

  @Test
  void idleConnectionsMakeRoomForAProbe() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try (AdminServer server = AdminServer.listen(Ports.settings(""))) {
      for (int i = 0; i < OpenConnections.MAX; i++) {
        idle.add(new Socket(InetAddress.getLoopbackAddress(), server.port()));
      }

      assertThat(new Http(server.port()).get("/livez").status()).isEqualTo(200);
      idle.getFirst().setSoTimeout((int) PATIENCE.toMillis() / 2);
      assertThat(idle.getFirst().getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 20, 60, 100, 500})
  void aClientThatAsksAndNeverReadsIsCutOff(int atOnce) throws IOException {
    byte[] requests = LARGE_ANSWER.repeat(atOnce).getBytes(UTF_8);
    try (AdminServer server = AdminServer.listen(Ports.settings(""));
        Socket deaf = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 20_000; i++) {
                  deaf.getOutputStream().write(i == 0 ? requests : LARGE_ANSWER.getBytes(UTF_8));
                  LockSupport.parkNanos(100_000);
                }
              })
          .isInstanceOf(IOException.class);
      assertThat(new Http(server.port()).get("/livez").status()).isEqualTo(200);
    }
  }
}
