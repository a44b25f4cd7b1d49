package dev.orrery.drills.faults;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static dev.orrery.drills.ledger.Fleet.patiently;
import static dev.orrery.drills.ledger.Round.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Network;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Account;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NetworkDrill {
  private static final long MIB = 1 << 20;
  private static final int PADDING_BYTES = 32 << 10;
  private static final int MUTE_PORT = 2553;

  private Fleet fleet;
  private Network network;

  @BeforeAll
  void start() {
    // With all of the heap resident from the start, any growth is outside it.
    fleet = new Fleet(Lab.isolated("network", "a", "b", "c"), "-Xms256m", "-XX:+AlwaysPreTouch");
    network = fleet.lab().network();
    fleet.start("a", "b", "c");
  }

  @AfterEach
  void heal() {
    network.heal();
  }

  @AfterAll
  void stop() {
    if (fleet != null) {
      fleet.close();
    }
  }

  @Test
  void resetsUnderLoadLoseRepeatAndReorderNothing() {
    try (Round round = new Round(fleet, "resets")) {
      List<NodeProcess> nodes = fleet.all();
      round.load(nodes.get(0), nodes.get(1), 10_000, 100);
      round.load(nodes.get(1), nodes.get(0), 10_000, 100);
      round.load(nodes.get(2), nodes.get(0), 50, 100_000);
      long resentBefore = resends();
      int connections = 0;
      for (int i = 0; i < 40; i++) {
        // Every other reset comes while the nodes are still recovering from the one before.
        connections += network.resetBus(nodes.get(i % nodes.size()).name());
        if (i % 2 == 1) {
          round.awaitFlow();
        }
      }
      long resent = resends() - resentBefore;
      round.report("%d connections reset, %d frames resent".formatted(connections, resent));
      assertThat(connections).isGreaterThan(40);
      assertThat(resent).as("the resets hit frames in flight").isPositive();
      round.audit();
      round.assertStayedTogether(nodes);
    }
  }

  @Test
  void aPartitionEndsCallsAndHeals() {
    NodeProcess oldest = fleet.oldest();
    cutOffAndHeal("partition", oldest, () -> network.partition(oldest.name()));
  }

  @Test
  void aBlockedBusPortEndsCallsAndHeals() {
    cutOffAndHeal("bus-blocked", fleet.get("b"), () -> network.blockBus("b"));
  }

  @Test
  void aPeerThatAcceptsAndNeverAnswersEndsCallsAndHeals() {
    NodeProcess mute = fleet.get("c");
    mute.ask("accept-and-ignore " + MUTE_PORT);
    cutOffAndHeal(
        "mute-peer",
        mute,
        () -> {
          network.divertBus("c", MUTE_PORT);
          network.resetBus("c");
        });
    assertThat(Integer.parseInt(mute.ask("ignored"))).as("connections accepted").isPositive();
  }

  private void cutOffAndHeal(String name, NodeProcess victim, Runnable fault) {
    try (Round round = new Round(fleet, name)) {
      List<NodeProcess> others = fleet.except(victim);
      NodeProcess sender = others.getFirst();
      Account heavy = round.load(sender, victim, 800, PADDING_BYTES);
      round.awaitFlow();
      long residentBefore = Long.parseLong(sender.ask("resident-bytes"));

      long cut = System.nanoTime();
      fault.run();
      awaitOffered(heavy, 100 * MIB);
      long heapWhileQueueing = Long.parseLong(sender.ask("live-heap-bytes"));
      round.within(
          PATIENCE, "calls ended", round.awaitAlarm(others, victim, Reason.UNREACHABLE, cut));
      others.forEach(other -> round.awaitAlarm(List.of(victim), other, Reason.UNREACHABLE, cut));
      assertThat(sender.ask("group-size")).isEqualTo("2");
      assertThat(victim.ask("group-size")).isEqualTo("1");

      awaitOffered(heavy, 300 * MIB);
      long heap = Math.max(heapWhileQueueing, Long.parseLong(sender.ask("live-heap-bytes")));
      long growth = Long.parseLong(sender.ask("resident-bytes")) - residentBefore;
      round.report(
          "live heap at most %d MiB, %d MiB more resident".formatted(heap / MIB, growth / MIB));
      assertThat(heap).as("the outbox, the window and the node itself").isLessThan(96 * MIB);
      assertThat(growth).as("growth outside the heap").isLessThan(64 * MIB);

      long healed = System.nanoTime();
      network.heal();
      round.awaitRecovery();
      round.within(PATIENCE, "names, topics and groups came back", since(healed));
      round.audit();
      round.assertStayedTogether(others);
    }
  }

  /** Waits until that much has been sent beyond what arrived. 300 MiB is more than the heap. */
  private static void awaitOffered(Account heavy, long bytes) {
    patiently(bytes + " bytes offered")
        .until(() -> heavy.book().sent() - heavy.book().reached() >= bytes / PADDING_BYTES);
  }

  private long resends() {
    return fleet.all().stream().mapToLong(node -> Long.parseLong(node.ask("resends"))).sum();
  }
}
