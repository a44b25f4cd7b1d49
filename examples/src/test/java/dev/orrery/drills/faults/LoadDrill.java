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
import dev.orrery.drills.node.Book;
import dev.orrery.drills.node.Flood;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LoadDrill {
  private static final int MIB = 1 << 20;
  private static final int SEND_THRESHOLD = 4096;
  private static final int NAMES = 100_000;
  private static final int WATCHES = 50_000;

  private record Memory(long heap, long resident) {
    Memory(NodeProcess node) {
      this(number(node, "live-heap-bytes"), number(node, "resident-bytes"));
    }
  }

  private record Sample(int backlog, Memory sender, Memory receiver) {}

  private Fleet fleet;
  private NodeProcess a;
  private NodeProcess b;

  @BeforeAll
  void start() {
    Lab lab = Lab.loopback("load", "a", "b", "c");
    // With all of the heap resident from the start, any growth is outside it.
    fleet = new Fleet(lab, "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
    fleet.start("a", "b", "c");
    a = fleet.get("a");
    b = fleet.get("b");
  }

  @AfterAll
  void stop() {
    if (fleet != null) {
      fleet.close();
    }
  }

  @Test
  @Order(1)
  void aFastSenderThatAwaitsSendLosesNothingInFlatMemory() {
    try (Round round = new Round(fleet, "flood")) {
      Account flood = new Account(fleet.lab().directory(), "flood");
      Book book = flood.book();
      Duration minute = Duration.ofMinutes(1);
      b.ask("slow-receiver");
      long started = System.nanoTime();
      a.ask("flood flood " + minute);
      patiently("a full mailbox").until(() -> book.reached() > 2 * SEND_THRESHOLD);
      List<Sample> samples = new ArrayList<>();
      while (since(started).compareTo(minute) < 0) {
        int sent = book.sent();
        samples.add(new Sample(sent - book.reached(), new Memory(a), new Memory(b)));
        patiently("that backlog handled").until(() -> book.reached() >= sent);
      }
      Round.await(a, "flooded", "flood", event -> true);
      patiently("the last of the flood")
          .untilAsserted(() -> assertThat(flood.breaches()).isEmpty());
      round.report("%d messages of %d bytes".formatted(book.sent(), Flood.MESSAGE_BYTES));

      assertThat(flood.count(Book.Mark.HANDLED)).isEqualTo(book.sent());
      assertThat((long) book.sent() * Flood.MESSAGE_BYTES).isGreaterThan(256L * MIB);
      assertThat(samples).hasSizeGreaterThan(5);
      LongSummaryStatistics backlog =
          samples.stream().mapToLong(Sample::backlog).summaryStatistics();
      round.report("backlog %d to %d".formatted(backlog.getMin(), backlog.getMax()));
      assertThat(backlog.getAverage())
          .as("the sender is the faster")
          .isGreaterThan(SEND_THRESHOLD * 0.8);
      assertThat(backlog.getMax()).isLessThanOrEqualTo(SEND_THRESHOLD + 2 * Flood.BATCH);
      assertFlat(round, "sender's live heap", samples, sample -> sample.sender.heap);
      assertFlat(round, "sender's resident memory", samples, sample -> sample.sender.resident);
      assertFlat(round, "receiver's live heap", samples, sample -> sample.receiver.heap);
      assertFlat(round, "receiver's resident memory", samples, sample -> sample.receiver.resident);
      // The round's calls shared the link with the flood.
      auditUndisturbed(round);
    }
  }

  @Test
  @Order(2)
  void aMessageOf16MibArrivesWholeAndOneByteMoreIsRefused() {
    try (Round round = new Round(fleet, "16-mib")) {
      b.ask("bulk-receiver");
      long started = System.nanoTime();
      Round.await(b, "bulk", a.ask("bulk " + 16 * MIB), event -> true);
      round.within(PATIENCE, "made, sent and checked", since(started));
      assertThat(a.ask("bulk " + (16 * MIB + 1))).isEqualTo(Reason.TOO_LARGE.name());
      auditUndisturbed(round);
    }
  }

  @Test
  @Order(3)
  void veryManyNamesAndWatchesLeaveTheMembershipAlone() {
    try (Round round = new Round(fleet, "crowd")) {
      long started = System.nanoTime();
      b.ask("spawn-crowd " + NAMES);
      assertThat(number(a, "call-crowd " + NAMES)).isEqualTo(NAMES);
      round.within(PATIENCE, NAMES + " names announced and called", since(started));

      fleet.start("newcomer");
      assertThat(number(fleet.get("newcomer"), "call-crowd " + NAMES)).isEqualTo(NAMES);
      round.includeNewNodes();

      watchCrowd();
      started = System.nanoTime();
      a.ask("drop-crowd");
      patiently("watches dropped").until(() -> number(b, "table-entries") < WATCHES / 100);
      round.within(PATIENCE, WATCHES + " watches dropped by their watcher", since(started));

      watchCrowd();
      started = System.nanoTime();
      b.ask("drop-crowd");
      patiently("each watch fired").until(() -> number(a, "fired-once") == WATCHES);
      round.within(PATIENCE, WATCHES + " watches fired", since(started));
      auditUndisturbed(round);
      assertThat(number(a, "fired-once")).isEqualTo(WATCHES);
    }
  }

  private void watchCrowd() {
    a.ask("watch-crowd " + WATCHES);
    patiently("watches in place").until(() -> number(b, "table-entries") >= WATCHES);
  }

  private void auditUndisturbed(Round round) {
    round.awaitRecovery();
    round.audit();
    round.assertStayedTogether(fleet.all());
  }

  /** Compares the peaks of the two halves. A leak of a fiftieth of the flood would show. */
  private static void assertFlat(
      Round round, String what, List<Sample> samples, ToLongFunction<Sample> bytes) {
    long early = samples.stream().limit(samples.size() / 2).mapToLong(bytes).max().orElseThrow();
    long late = samples.stream().skip(samples.size() / 2).mapToLong(bytes).max().orElseThrow();
    round.report("%s: %d MiB, then %d MiB".formatted(what, early / MIB, late / MIB));
    assertThat(late - early).as(what).isLessThan(8 * MIB);
  }

  private static long number(NodeProcess node, String command) {
    return Long.parseLong(node.ask(command));
  }
}
