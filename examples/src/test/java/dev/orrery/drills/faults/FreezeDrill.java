package dev.orrery.drills.faults;

import static dev.orrery.drills.ledger.Fleet.patiently;
import static dev.orrery.drills.ledger.Round.since;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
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

  @Test
  void aFrozenNodeIsNoticedAndComesBack() {
    try (Round round = new Round(fleet, "freeze")) {
      freezeAndThaw(round, fleet.except(fleet.oldest()).getFirst(), Duration.ZERO, () -> {});
    }
  }

  /** For long enough that the others have chosen another in its place. */
  @Test
  void aFrozenOldestNodeDoesNotSplitTheOthers() {
    try (Round round = new Round(fleet, "freeze-oldest")) {
      freezeAndThaw(round, fleet.oldest(), Duration.ofSeconds(20), () -> {});
    }
  }

  @Test
  void fullSocketBuffersDelayNeitherTheAlarmNorTheReturn() {
    try (Round round = new Round(fleet, "freeze-full")) {
      NodeProcess victim = fleet.except(fleet.oldest()).getLast();
      List<NodeProcess> healthy = fleet.except(victim);
      healthy.forEach(sender -> round.load(sender, victim, 500, 8192));
      Runnable awaitFullBuffers =
          () -> healthy.forEach(n -> patiently("full buffers on " + n).until(() -> isClogged(n)));
      freezeAndThaw(round, victim, Duration.ZERO, awaitFullBuffers);
    }
  }

  private boolean isClogged(NodeProcess sender) {
    return Long.parseLong(sender.ask("unacknowledged-bytes")) >= WINDOW_BYTES
        && network.unsentBusBytes(sender.name()) >= SOCKET_BUFFER_BYTES / 4;
  }

  private void freezeAndThaw(Round round, NodeProcess victim, Duration least, Runnable meanwhile) {
    List<NodeProcess> healthy = fleet.except(victim);
    long frozen = System.nanoTime();
    victim.freeze();
    meanwhile.run();
    Duration alarm = round.awaitAlarm(healthy, victim, Reason.UNREACHABLE, frozen);
    round.within(Duration.ofSeconds(10), "noticed", alarm);
    do {
      round.awaitFlow(healthy);
    } while (since(frozen).compareTo(least) < 0);

    long thawed = System.nanoTime();
    victim.thaw();
    round.awaitRecovery();
    round.within(Duration.ofSeconds(15), "traffic flowed again", since(thawed));
    round.audit();
    round.assertStayedTogether(healthy);
  }
}
