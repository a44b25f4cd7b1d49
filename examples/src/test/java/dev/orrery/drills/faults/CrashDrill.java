package dev.orrery.drills.faults;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static dev.orrery.drills.ledger.Fleet.patiently;
import static dev.orrery.drills.ledger.Round.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.drills.Lab;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Account;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import dev.orrery.drills.node.Book.Mark;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CrashDrill {
  private static final Duration ALARM = Duration.ofSeconds(3);

  private Fleet fleet;

  @BeforeAll
  void start() {
    fleet = new Fleet(Lab.loopback("crash", "a", "b", "c"));
    fleet.start("a", "b", "c");
  }

  @AfterAll
  void stop() {
    if (fleet != null) {
      fleet.close();
    }
  }

  /** First, while a node has spawned no more than its replacement will have. */
  @Test
  @Order(1)
  void oneKilledNodeIsNoticedAndOldHandlesNeverReachItsRestart() {
    try (Round round = new Round(fleet, "kill-one")) {
      NodeProcess victim = fleet.except(fleet.oldest()).getFirst();
      List<NodeProcess> survivors = fleet.except(victim);
      killAndReplace(round, victim);

      NodeProcess restarted = fleet.get(victim.name());
      assertThat(round.sink(restarted))
          .as("the new service has the old one's name and number")
          .isEqualTo(round.sink(victim));
      for (Account old : round.byHandleTo(victim)) {
        int later = old.book().sent();
        patiently("a dead letter from " + old)
            .until(() -> old.book().count(later, Mark.REFUSED) == 1);
      }
      round.audit();
      round.assertStayedTogether(survivors);
    }
  }

  @Test
  @Order(2)
  void theOldestKilledNodeIsNoticedAndReplaced() {
    try (Round round = new Round(fleet, "kill-oldest")) {
      NodeProcess victim = fleet.oldest();
      List<NodeProcess> survivors = fleet.except(victim);
      killAndReplace(round, victim);
      round.audit();
      round.assertStayedTogether(survivors);
    }
  }

  @Test
  @Order(3)
  void twoOfThreeKilledAtOnceAreNoticedAndReplaced() {
    try (Round round = new Round(fleet, "kill-two")) {
      NodeProcess oldest = fleet.oldest();
      killAndReplace(round, oldest, fleet.except(oldest).getFirst());
      round.audit();
    }
  }

  private void killAndReplace(Round round, NodeProcess... victims) {
    long killed = System.nanoTime();
    round.kill(victims);
    List<Duration> alarms =
        Stream.of(victims)
            .map(victim -> round.awaitAlarm(fleet.all(), victim, Reason.UNREACHABLE, killed))
            .toList();
    round.awaitRecovery();

    long restarted = System.nanoTime();
    fleet.start(Stream.of(victims).map(NodeProcess::name).toArray(String[]::new));
    round.includeNewNodes();
    round.awaitRecovery();
    round.within(PATIENCE, "replacements started and all routes were back", since(restarted));
    alarms.forEach(alarm -> round.within(ALARM, "calls failed and watchers heard", alarm));
  }
}
