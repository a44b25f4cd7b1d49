package dev.orrery.drills.faults;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static dev.orrery.drills.ledger.Fleet.patiently;
import static dev.orrery.drills.ledger.Round.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Network;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FreezeDrill {
  private static final int SOCKET_BUFFER_BYTES = 128 << 10;
  private static final int WINDOW_BYTES = 2 << 20;

  private Fleet fleet;
  private Network network;

  @BeforeAll
  void start() {
    fleet = new Fleet(Lab.isolated("freeze", "a", "b", "c"));
    network = fleet.lab().network();
    // Linux would otherwise grow them past a link's window, and they would never be full.
    List.of("a", "b", "c").forEach(host -> network.limitSocketBuffers(host, SOCKET_BUFFER_BYTES));
    fleet.start("a", "b", "c");
  }

  @AfterAll
  void stop() {
    if (fleet != null) {
      fleet.close();
    }
  }

  /** The thaw races with Hazelcast's removal of the member. */
  @Test
  @Order(1)
  void aFrozenNodeIsNoticedAndComesBack() {
    try (Round round = new Round(fleet, "freeze")) {
      NodeProcess victim = fleet.except(fleet.oldest()).getFirst();
      freeze(round, victim, () -> {});
      thaw(round, victim);
    }
  }

  @Test
  @Order(2)
  void fullSocketBuffersDelayNeitherTheAlarmNorTheReturn() {
    try (Round round = new Round(fleet, "freeze-full")) {
      NodeProcess victim = fleet.except(fleet.oldest()).getLast();
      List<NodeProcess> healthy = fleet.except(victim);
      healthy.forEach(sender -> round.load(sender, victim, 250, 16_384));
      Runnable awaitFullBuffers =
          () -> healthy.forEach(n -> patiently("full buffers on " + n).until(() -> isClogged(n)));
      freeze(round, victim, awaitFullBuffers);
      awaitRemoval(victim);
      thaw(round, victim);
    }
  }

  @Test
  @Order(3)
  void aFrozenOldestNodeDoesNotSplitTheOthers() {
    try (Round round = new Round(fleet, "freeze-oldest")) {
      NodeProcess victim = fleet.oldest();
      freeze(round, victim, () -> {});
      awaitRemoval(victim);
      thaw(round, victim);
    }
  }

  /** The kernel still accepts connections to a frozen process, and nothing answers them. */
  @Test
  @Order(4)
  void aFrozenFirstSeedDoesNotKeepANewcomerOut() {
    try (Round round = new Round(fleet, "freeze-seed")) {
      NodeProcess victim = fleet.get("a");
      freeze(round, victim, () -> {});
      long started = System.nanoTime();
      NodeProcess newcomer = fleet.launch("d").awaitReady();
      round.within(PATIENCE, "a newcomer joined", since(started));
      assertThat(newcomer.ask("members")).isEqualTo("[b, c, d]");
      victim.thaw();
      fleet.join(newcomer);
      round.includeNewNodes();
      round.awaitRecovery();
      round.audit();
      round.assertStayedTogether(fleet.except(victim));
    }
  }

  private boolean isClogged(NodeProcess sender) {
    return Long.parseLong(sender.ask("unacknowledged-bytes")) >= WINDOW_BYTES
        && network.unsentBusBytes(sender.name()) >= SOCKET_BUFFER_BYTES / 4;
  }

  private void freeze(Round round, NodeProcess victim, Runnable meanwhile) {
    List<NodeProcess> healthy = fleet.except(victim);
    long frozen = System.nanoTime();
    victim.freeze();
    meanwhile.run();
    Duration alarm = round.awaitAlarm(healthy, victim, Reason.UNREACHABLE, frozen);
    round.within(Duration.ofSeconds(10), "noticed", alarm);
    round.awaitFlow(healthy);
  }

  /** After this, the victim can come back only by merging. */
  private void awaitRemoval(NodeProcess victim) {
    for (NodeProcess node : fleet.except(victim)) {
      patiently("removal from Hazelcast").until(() -> !node.ask("by-age").contains(victim.name()));
    }
  }

  private void thaw(Round round, NodeProcess victim) {
    long thawed = System.nanoTime();
    victim.thaw();
    round.awaitFlow();
    round.within(Duration.ofSeconds(15), "traffic flowed again", since(thawed));
    round.awaitRecovery();
    round.audit();
    round.assertStayedTogether(fleet.except(victim));
  }
}
