package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.total;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.orrery.DeadLetter;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Reason;
import dev.orrery.testkit.Probe;
import dev.orrery.testkit.TestNode;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of messages that nobody waits for while the database is away. */
class OutageTest extends OnEachDatabase {
  private static final Tally ADD_ONE = add(1).apply(null);

  private Faults faults;
  private Journal journal;

  @BeforeEach
  void openThroughFaults() {
    faults = new Faults(database);
    journal = closedLater(Journal.open(faults.source(), database.config()));
  }

  private void restartNode(String settings) {
    node = closedLater(TestNode.start(ConfigFactory.parseString(settings)));
  }

  private Entities<Tally> tallies() {
    return node.entities(
        Tally.KEY, id -> journal.spec(Tally.TYPE, id, Tally.Service::new), Hosting.anywhere());
  }

  private void endOutage() {
    faults.down = false;
    node.advance(ofSeconds(10));
  }

  @Test
  void theMessageWhoseCommitFailedIsReportedAndTheOthersWait() {
    Handle<Tally> tally = tallies().get("a");
    tally.call(add(1));
    faults.down = true;
    IntStream.range(0, 10).forEach(i -> tally.tell(ADD_ONE));
    node.advance(ofMinutes(1));
    assertThat(failureOf(() -> tally.call(total())).kind())
        .isEqualTo(JournalException.Kind.UNAVAILABLE);
    endOutage();
    assertThat(tally.call(total())).isEqualTo(10);
    assertThat(node.deadLetters())
        .extracting(DeadLetter::reason)
        .containsExactly(Reason.NOT_STORED, Reason.FAILED);
    assertThat(node.deadLetters().getFirst().message()).contains(ADD_ONE);
  }

  @Test
  void pastTheBufferTellIsRefusedAndSendWaits() {
    restartNode("orrery.node.outage-buffer = 10");
    Entities<Tally> tallies = tallies();
    faults.down = true;
    IntStream.range(0, 15).forEach(i -> tallies.get("a").tell(ADD_ONE));
    node.awaitIdle();
    CompletableFuture<Void> sent = tallies.get("a").send(ADD_ONE).toCompletableFuture();
    node.advance(ofSeconds(10));
    assertThat(sent).isNotDone();
    assertThat(node.deadLetters())
        .hasSize(5)
        .allMatch(letter -> letter.reason() == Reason.NOT_STORED)
        .allMatch(letter -> letter.detail().contains("orrery.node.outage-buffer"));
    endOutage();
    assertThat(sent).isCompleted();
    assertThat(tallies.get("a").call(total())).isEqualTo(11);
  }

  @Test
  void nothingIsHandledBeforeALateOnStartHasEnded() {
    Probe<String> seen = node.probe(String.class);
    class Slow extends Tally.Service {
      @Override
      public void onStart(DurableContext<Tally, Tally.Event, Tally.Sum> context) {
        context.sleep(ofMinutes(1));
        seen.handle().tell("started");
      }
    }
    faults.down = true;
    Handle<Tally> tally = node.spawn(journal.spec(Tally.TYPE, "a", Slow::new));
    node.awaitIdle();
    endOutage();
    tally.tell(
        new Tally(
            context -> {
              seen.handle().tell("handled");
              return 0;
            },
            null));
    node.advance(ofMinutes(1));
    assertThat(seen.drain()).containsExactly("started", "handled");
  }

  @Test
  void aTellWhoseHandlerThrowsHasBeenHandled() {
    Tally.Script throwing =
        context -> {
          throw new IllegalStateException("its own fault");
        };
    tallies().get("a").tell(new Tally(throwing, null));
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void deliveringRemindersKeepsNoNodeOpen() throws Exception {
    restartNode("orrery.node.end-with-last-service = true");
    Handle<Tally> last = spawn(journal, "a");
    journal.deliverReminders(node, Tally.TYPE, id -> last, name -> ADD_ONE);
    node.stop(last);
    node.awaitTermination();
    assertThatThrownBy(() -> spawn(journal, "b")).hasMessageContaining("closed");
  }
}
