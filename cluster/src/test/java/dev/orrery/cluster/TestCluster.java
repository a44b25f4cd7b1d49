package dev.orrery.cluster;

import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Real nodes in this JVM, on loopback, named n0, n1 and so on. The first ones are the seeds.
 * Starting is slow, so prefer {@link SharedCluster}.
 */
public final class TestCluster implements AutoCloseable {
  /** Long enough for a loaded machine. A test that passes never waits this long. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Config UNHURRIED =
      ConfigFactory.parseString("orrery.cluster { failure-timeout = 30s, join-timeout = 90s }");

  private final List<Cluster> clusters = new ArrayList<>();
  private final Config common;

  private TestCluster(Config common) {
    this.common = common;
  }

  /** Starts nodes, and returns once each sees all. The HOCON applies to every node. */
  public static TestCluster start(int size, String hocon) {
    List<Integer> ports = Stream.generate(TestCluster::freePort).distinct().limit(size).toList();
    List<String> seeds = ports.stream().map(port -> "127.0.0.1:" + port).toList();
    TestCluster cluster =
        new TestCluster(
            ConfigFactory.parseString(hocon)
                .withFallback(ConfigFactory.parseMap(Map.of("orrery.cluster.seeds", seeds)))
                .withFallback(UNHURRIED));
    try {
      ports.forEach(port -> cluster.add("orrery.cluster.port = " + port));
      await()
          .atMost(PATIENCE)
          .until(() -> cluster.clusters.stream().allMatch(c -> c.members().size() == size));
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** Joins one more node. The test may close it; otherwise it is closed with the rest. */
  public Cluster add(String hocon) {
    Cluster joined = Cluster.join(config(hocon));
    clusters.add(joined);
    return joined;
  }

  /** What the next node would join with. */
  public Config config(String hocon) {
    return ConfigFactory.parseString(hocon)
        .withFallback(ConfigFactory.parseMap(Map.of("orrery.node.name", "n" + clusters.size())))
        .withFallback(common);
  }

  public Cluster get(int index) {
    return clusters.get(index);
  }

  public Node node(int index) {
    return get(index).node();
  }

  @Override
  public void close() {
    clusters.reversed().forEach(Cluster::close);
  }

  /** A free loopback port, which neither the kernel nor another JVM's tests will give out. */
  public static int freePort() {
    return FreePorts.next();
  }
}
