package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static dev.orrery.durable.Tally.total;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Registration;
import dev.orrery.durable.Tally.Added;
import dev.orrery.durable.Tally.Event;
import dev.orrery.testkit.Probe;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReminderTest extends OnEachDatabase {
  private Probe<String> reminded;

  @BeforeEach
  void startProbe() {
    reminded = node.probe(String.class);
  }

  /** Each reminder makes the tally tell the probe its name. */
  private Registration deliver(Journal journal, Handle<Tally> tally) {
    return journal.deliverReminders(node, Tally.TYPE, id -> tally, this::report);
  }

  private Tally report(String name) {
    return new Tally(
        context -> {
          reminded.handle().tell(name);
          return 0;
        },
        null);
  }

  private static void commit(Handle<Tally> tally, Consumer<Changes<Event>> changes) {
    tally.call(run(context -> context.commit(changes).total()));
  }

  private Handle<Tally> remindedTally(Journal journal) {
    Handle<Tally> tally = spawn(journal, "a");
    deliver(journal, tally);
    return tally;
  }

  @Test
  void aReminderComesOnTimeAndRepeatsUntilItIsCancelled() {
    Handle<Tally> tally = remindedTally(open());
    commit(tally, changes -> changes.remind("rent", ofDays(30)));
    node.advance(ofDays(30).minusMillis(1));
    reminded.expectNone();
    node.advance(ofMillis(3));
    assertThat(reminded.drain()).containsExactly("rent");
    node.advance(ofSeconds(25));
    assertThat(reminded.drain()).containsExactly("rent", "rent");

    commit(tally, changes -> changes.cancelReminder("rent"));
    node.advance(ofDays(30));
    reminded.expectNone();
  }

  @Test
  void settingANameAgainReplacesItsTimeAndPeriod() {
    Handle<Tally> tally = remindedTally(open());
    commit(tally, changes -> changes.remind("a", ofDays(1)).remind("b", ofDays(9), ofDays(9)));
    commit(tally, changes -> changes.cancelReminder("a").remind("a", ofDays(5), ofDays(3)));
    node.advance(ofDays(10));
    assertThat(reminded.drain()).containsExactly("a", "a", "b");
  }

  @Test
  void aReminderIsStoredWithItsEventsOrNotAtAll() throws Exception {
    Journal journal = open();
    Handle<Tally> stale = remindedTally(journal);
    stale.call(total());
    commit(spawn(journal, "a"), changes -> changes.event(new Added(1)).remind("kept", ofDays(1)));
    assertThatThrownBy(
            () -> commit(stale, c -> c.remind("fenced", ofDays(1)).cancelReminder("kept")))
        .hasCauseInstanceOf(JournalException.class);
    assertThat(database.column("SELECT name FROM orrery_reminders")).containsExactly("kept");
  }

  @Test
  void remindersThatFellDueWhileNothingRanComeOnceAfterTheRestart() {
    Journal before = open();
    Handle<Tally> crashed = remindedTally(before);
    List<String> names = IntStream.range(0, 600).mapToObj(i -> "r" + i).toList();
    commit(crashed, changes -> names.forEach(name -> changes.remind(name, ofSeconds(1))));
    before.close();
    node.advance(ofDays(1));
    reminded.expectNone();

    remindedTally(open());
    remindedTally(open());
    node.advance(ofSeconds(1));
    assertThat(reminded.drain()).containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void aNodeTakesOverTheRemindersThatAnotherProcessSet() {
    Journal other = open();
    Handle<Tally> tally = spawn(other, "a");
    Registration leaving = deliver(other, tally);
    deliver(open("reminders.poll = 20ms"), tally);
    commit(tally, changes -> changes.remind("orphan", ofSeconds(5)));
    leaving.close();
    node.advance(ofSeconds(5).plusMillis(1));
    assertThat(reminded.next()).isEqualTo("orphan");
  }

  @Test
  void aReminderStartsAnEntityThatWasPassivated() {
    Journal journal = open();
    journal.deliverReminders(node, Tally.TYPE, node.entities(Tally.KEY)::get, this::report);
    class Announcing extends Tally.Service {
      @Override
      public void onStop(DurableContext<Tally, Event, Tally.Sum> context) {
        reminded.handle().tell("stopped");
      }
    }
    Handle<Tally> entity =
        node.entities(
                Tally.KEY,
                id -> journal.spec(Tally.TYPE, id, Announcing::new),
                Hosting.anywhere().passivation(ofMinutes(10)))
            .get("a");
    commit(entity, changes -> changes.remind("wake", ofMinutes(50), ofDays(1)));
    node.advance(ofMinutes(51));
    assertThat(reminded.drain()).containsExactly("stopped", "wake");
  }

  @Test
  void aReminderThatNothingWouldDeliverIsRefusedWithItsEvents() {
    Journal journal = open();
    Handle<Tally> tally = spawn(journal, "a");
    assertThatThrownBy(() -> commit(tally, c -> c.event(new Added(1)).remind("x", Duration.ZERO)))
        .hasMessageContaining("Journal.deliverReminders");
    assertThat(spawn(journal, "a").call(add(2))).isEqualTo(2);
  }
}
