package dev.orrery.drills.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigUtil;
import dev.orrery.drills.Lab;
import dev.orrery.drills.LastRelease;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.compat.app.LedgerNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Follows docs/upgrading.md, there and back, with an application built for the last release. */
class UpgradeDrill {
  private static final List<String> NODES = List.of("a", "b", "c");

  /** Half the usual lease, since each of seven starts waits for one. */
  private static final String SETTINGS =
      """
      orrery.cluster.placement.lease = 4s
      orrery.launcher.unready-delay = 2s
      orrery.node.call-timeout = 20s
      orrery.durable.reminders.repeat = 2s
      """;

  private final Map<String, Server> servers = new ConcurrentHashMap<>();

  @Test
  @Timeout(600)
  void noRequestFailsAndTheLedgerBalances() throws Exception {
    try (Lab lab = Lab.loopback("compat-upgrade", NODES.toArray(String[]::new));
        Database database = Database.postgresOrElseSqlite(lab.directory())) {
      Launch ledger =
          Launch.of(LedgerNode.class)
              .settings(
                  SETTINGS + "orrery.durable.url = " + ConfigUtil.quoteString(database.url()));
      NODES.forEach(name -> servers.put(name, Server.start(lab, name, ledger.onRelease())));
      servers.values().forEach(Server::awaitReady);

      try (Customers customers = new Customers(servers.values())) {
        int old = NODES.size();
        assertThat(customers.awaitEveryRoute()).allMatch(UpgradeDrill::isOnRelease);
        for (String name : NODES) {
          replace(lab, name, ledger.upgraded());
          assertThat(customers.awaitEveryRoute())
              .filteredOn(UpgradeDrill::isOnRelease)
              .hasSize(--old);
        }
        for (String name : NODES) {
          replace(lab, name, ledger.onRelease());
          assertThat(customers.awaitEveryRoute())
              .filteredOn(UpgradeDrill::isOnRelease)
              .hasSize(++old);
        }

        System.out.println(customers.audit() + " transfers, none failed");
        assertThat(customers.cashiers())
            .anyMatch(UpgradeDrill::isOnRelease)
            .anyMatch(place -> !isOnRelease(place));
      }
      NodeProcess.kill(servers.values().stream().map(Server::process).toArray(NodeProcess[]::new));
    }
  }

  private void replace(Lab lab, String name, Launch launch) {
    NodeProcess leaving = servers.get(name).process();
    leaving.terminate();
    assertThat(leaving.awaitExit()).as("the exit status of %s", leaving.run()).isZero();
    servers.put(name, Server.start(lab, name, launch));
    servers.get(name).awaitReady();
  }

  private static boolean isOnRelease(String place) {
    return LastRelease.libraries().stream()
        .map(Path::getFileName)
        .anyMatch(jar -> place.endsWith("/" + jar));
  }
}
