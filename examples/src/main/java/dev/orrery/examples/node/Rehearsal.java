package dev.orrery.examples.node;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.Spec;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.Cluster;
import java.time.Duration;
import java.util.Map;

/**
 * Does what nodes do as they start, on loopback, and exits. Under {@code -XX:ArchiveClassesAtExit}
 * that leaves an archive of the classes which they load.
 */
final class Rehearsal {
  private static final int ENTITIES = 16;

  private Rehearsal() {}

  /** Takes a new file, for the arbiter. */
  public static void main(String[] args) {
    Config settings =
        ConfigFactory.parseMap(
            Map.of("orrery.cluster.arbiter", "jdbc:sqlite:" + args[0], "orrery.admin.port", 0));
    Spec<Counter> counter = Spec.of(Counter.class, Counter.Tally::new);
    try (Cluster host = Cluster.join(settings);
        Cluster caller = Cluster.join(settings)) {
      AdminPort.open(host).close();
      host.entities(Counter.BY_ID, id -> counter, Hosting.anywhere());
      for (int id = 0; id < ENTITIES; id++) {
        caller
            .node()
            .entities(Counter.BY_ID)
            .get("" + id)
            .call(Counter.add(1), Duration.ofMinutes(1));
      }
    }
    System.exit(0);
  }
}
