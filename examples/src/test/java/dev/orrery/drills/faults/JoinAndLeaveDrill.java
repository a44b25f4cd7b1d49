package dev.orrery.drills.faults;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static dev.orrery.drills.ledger.Round.since;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Reason;
import dev.orrery.drills.Lab;
import dev.orrery.drills.NodeProcess;
import dev.orrery.drills.ledger.Fleet;
import dev.orrery.drills.ledger.Round;
import dev.orrery.drills.node.Book.Mark;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinAndLeaveDrill {
  /** Below the shortest timeout, which is that of a call. */
  private static final Duration NO_TIMEOUT = Duration.ofMillis(4_500);

  @Test
  void nodesThatStartAtOnceAreOneCluster() {
    try (Fleet fleet = new Fleet(Lab.loopback("start-at-once", "a", "b", "c"))) {
      long started = System.nanoTime();
      fleet.start("a", "b", "c", "not-a-seed");
      assertOneCluster(fleet, "start-at-once", since(started));
    }
  }

  @Test
  void theFirstSeedMayStartLast() {
    try (Fleet fleet = new Fleet(Lab.loopback("first-seed-last", "a", "b", "c"))) {
      fleet.start("b", "c");
      long started = System.nanoTime();
      fleet.start("a");
      assertOneCluster(fleet, "first-seed-last", since(started));
    }
  }

  @Test
  void aLeaveUnderLoadAccountsForEverythingWithoutATimeout() {
    try (Fleet fleet = new Fleet(Lab.loopback("leave", "a", "b", "c"))) {
      fleet.start("a", "b", "c");
      leaveAndReturn(fleet, "leave", fleet.except(fleet.oldest()).getFirst());
      leaveAndReturn(fleet, "leave-oldest", fleet.oldest());
    }
  }

  private static void assertOneCluster(Fleet fleet, String name, Duration took) {
    try (Round round = new Round(fleet, name)) {
      round.within(PATIENCE, "started and formed one cluster", took);
      round.awaitRecovery();
      round.audit();
      round.assertStayedTogether(fleet.all());
    }
  }

  private static void leaveAndReturn(Fleet fleet, String name, NodeProcess leaver) {
    try (Round round = new Round(fleet, name)) {
      List<NodeProcess> others = fleet.except(leaver);
      var inbound = round.load(others.getFirst(), leaver, 5_000, 100);
      round.load(leaver, others.getLast(), 5_000, 100);
      Fleet.patiently("load").until(() -> inbound.book().reached() > 5_000);

      long signalled = System.nanoTime();
      leaver.terminate();
      leaver.awaitExit();
      round.within(NO_TIMEOUT, "the process ended", since(signalled));
      round.within(
          NO_TIMEOUT,
          "the others knew",
          round.awaitAlarm(others, leaver, Reason.STOPPED, signalled));

      // What was sent to its name waits for the next holder.
      fleet.start(leaver.name());
      round.includeNewNodes();
      round.awaitRecovery();
      round.audit();
      round.assertStayedTogether(others);
      assertThat(round.byHandleTo(leaver)).allMatch(a -> a.failures(Reason.TIMEOUT) == 0);
      assertThat(round.accounts()).as("no fate in doubt").allMatch(a -> a.count(Mark.DOUBTED) == 0);
    }
  }
}
