package dev.orrery.cluster;

import static com.typesafe.config.ConfigFactory.parseString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.Hazelcast;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.Key;
import dev.orrery.cluster.internal.node.ClusterNode;
import io.vertx.core.Future;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedCluster.class)
class JoiningTest {
  @Test
  void withNoSettingsANodeIsAQuietClusterOfOneThatLeavesNoThread() {
    assertLeavesNoThread(
        () -> {
          try (LogLines log = new LogLines()) {
            try (Cluster alone = Cluster.join()) {
              assertThat(alone.members()).containsExactly(alone.self());
              assertThat(alone.self().address()).startsWith("127.0.0.1:");
            }
            assertThat(log.warnings()).isEmpty();
          }
        });
  }

  @Test
  void nodesFindOneAnotherByDnsAndKeepTheApplicationsVertxOptions() {
    // One name has one port for all, so the first node's address stands in for a whole Service.
    String dns = "orrery.cluster { dns = localhost, port = " + TestCluster.freePort() + " }\n";
    VertxOptions options = new VertxOptions().setWorkerPoolSize(1);
    try (Cluster first = Cluster.join(parseString(dns), options)) {
      List<Future<Thread>> tasks =
          Stream.generate(() -> first.node().vertx().executeBlocking(Thread::currentThread, false))
              .limit(5)
              .toList();
      assertThat(tasks.stream().map(task -> task.await()).distinct()).hasSize(1);
      assertThat(options.getEventBusOptions().getHost()).isNull();

      Assumptions.assumeTrue(canListenOn("127.0.0.2"));
      try (Cluster second = Cluster.join(parseString(dns + "orrery.cluster.host = 127.0.0.2"))) {
        await().atMost(TestCluster.PATIENCE).until(() -> second.members().contains(first.self()));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"orrery.cluster.port", "orrery.cluster.bus-port"})
  void aPortInUseIsNamed(String setting) throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      int port = taken.getLocalPort();
      assertFails(parseString(setting + " = " + port), "port " + port, "in use", setting);
    }
  }

  @Test
  void anErrorDuringTheStartLeavesNoThreadAndNoPort() throws IOException {
    int port = TestCluster.freePort();
    VertxOptions broken =
        new VertxOptions() {
          @Override
          public EventBusOptions getEventBusOptions() {
            throw new NoClassDefFoundError("io/netty/channel/IoHandlerFactory");
          }
        };

    assertLeavesNoThread(
        () ->
            assertThatThrownBy(
                    () -> Cluster.join(parseString("orrery.cluster.port = " + port), broken))
                .isInstanceOf(NoClassDefFoundError.class));

    new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
  }

  @Test
  void aNodeWhoseHazelcastDiesFailsItsProbesAndItsCallsAndLeavesNoThread() {
    assertLeavesNoThread(
        () -> {
          ClusterNode member = (ClusterNode) Cluster.join(parseString("orrery.node.name = frail"));
          var call =
              member
                  .node()
                  .lookup(Key.of("nobody", String.class))
                  .ask(reply -> "hello", Duration.ofHours(1));

          Hazelcast.getAllHazelcastInstances().stream()
              .filter(instance -> instance.getName().startsWith("orrery-frail-"))
              .forEach(instance -> instance.getLifecycleService().terminate());

          await().atMost(TestCluster.PATIENCE).until(() -> member.members().isEmpty());
          assertThat(call).failsWithin(TestCluster.PATIENCE);
          assertThat(call).isCompletedExceptionally();
          assertThat(member.whyNotAlive()).isEqualTo(member.whyNotReady());
          assertThat(member.whyNotAlive().orElseThrow()).contains("Hazelcast");
        });
  }

  @Test
  void anUnreachableSeedIsNamed() {
    String seed = "127.0.0.1:" + TestCluster.freePort();
    assertFails(
        parseString("orrery.cluster { seeds = [\"" + seed + "\"], join-timeout = 2s }"),
        seed,
        "orrery.cluster.seeds");
  }

  @Test
  void aBusAddressThatPeersCannotReachIsNamed(TestCluster cluster) {
    int nobody = TestCluster.freePort();
    assertFails(
        cluster.config("orrery.cluster { join-timeout = 2s, public-bus-port = " + nobody + " }"),
        "127.0.0.1:" + nobody,
        "public-bus-port");
  }

  @Test
  void aNodeOfAnotherClusterIsTurnedAwayWithALineOnBothSides(TestCluster cluster) {
    try (LogLines log = new LogLines()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> cluster.add("orrery.cluster { name = other, join-timeout = 2s }"))
          .withMessageContaining("orrery.cluster.name");

      assertThat(log.warnings())
          .filteredOn(line -> line.contains("orrery.cluster.name"))
          .anyMatch(line -> line.contains("[orrery]"))
          .anyMatch(line -> line.contains("[other]"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          host = 0.0.0.0                                | allow-plaintext
          host = 0.0.0.0, allow-plaintext = true        | public-host
          seeds = ["127.0.0.1"]                         | is not "host:port"
          seeds = ["127.0.0.1:70000"]                   | is not "host:port"
          port = -1                                     | orrery.cluster.port
          port = 7001, bus-port = 7001                  | must differ
          dns = localhost                               | needs orrery.cluster.port
          failure-timeout = 10                          | at least 2s
          link.window = 1 KiB                           | at least 256 KiB
          seed = []                                     | orrery.cluster.seeds
          tls.ca-file = ca.crt                          | tls.cert-file
          """)
  void aWrongSettingIsNamed(String settings, String message) {
    assertThatThrownBy(() -> Cluster.join(parseString("orrery.cluster {" + settings + "}")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  private static void assertFails(Config config, String... message) {
    assertLeavesNoThread(
        () ->
            assertThatIllegalStateException()
                .isThrownBy(() -> Cluster.join(config))
                .withMessageContainingAll(message));
  }

  /** Threads inherit their group, which tells this node's from those of the shared cluster. */
  private static void assertLeavesNoThread(Runnable action) {
    ThreadGroup group = new ThreadGroup("joining");
    CompletableFuture.runAsync(action, task -> new Thread(group, task).start()).join();
    await()
        .atMost(TestCluster.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> group.parentOf(thread.getThreadGroup()))
                    .map(Thread::getName)
                    // The JDK's own daemons, which the first user of a timeout starts.
                    .filteredOn(name -> !name.matches("(ForkJoinPool|CompletableFuture).*"))
                    .isEmpty());
  }

  private static boolean canListenOn(String host) {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(host))) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
