package dev.orrery.durable;

import static dev.orrery.durable.Purse.notes;
import static dev.orrery.durable.Purse.run;
import static dev.orrery.durable.Purse.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Reason;
import dev.orrery.internal.journal.MessageTable;
import dev.orrery.testkit.TestNode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DurableMessageTest extends OnEachDatabase {
  private static final String WAITING =
      "SELECT payload FROM orrery_messages ORDER BY journal_offset";

  private Entities<Purse> host(Journal journal, Purse.Reaction reaction) {
    return journal.entities(
        node, Purse.TYPE, () -> new Purse.Service(reaction), Hosting.anywhere());
  }

  private Handle<Purse> alone(Journal journal, String id) {
    return node.spawn(journal.spec(Purse.TYPE, id, () -> new Purse.Service(Purse.STORE)));
  }

  @Test
  void theyStartTheirEntityAndArriveOnceInOrder() throws Exception {
    Entities<Purse> purses = host(open("reminders.poll = 1h"), Purse.STORE);
    String[] texts = IntStream.range(0, 150).mapToObj(Integer::toString).toArray(String[]::new);
    purses.get("ada").call(send("bob", texts));
    purses.get("ada").call(send("ada", "to myself"));
    node.awaitIdle();
    assertThat(database.column(WAITING)).isEmpty();
    assertThat(purses.get("bob").call(notes())).containsExactly(texts);
    assertThat(purses.get("ada").call(notes())).containsExactly("to myself");
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void theyWaitForAHostAndSurviveARestartWithNoOtherTraffic() throws Exception {
    alone(open(), "ada").call(send("bob", "a", "b"));
    node.advance(Duration.ofHours(1));
    assertThat(database.column(WAITING)).hasSize(2);
    assertThat(node.deadLetters()).isEmpty();
    node.close();

    node = closedLater(TestNode.start());
    host(open("reminders.poll = 1h"), Purse.STORE);
    node.awaitIdle();
    assertThat(database.column("SELECT payload FROM orrery_events ORDER BY sequence"))
        .containsExactly("{\"text\":\"a\"}", "{\"text\":\"b\"}");
  }

  @Test
  void aSendersCommitThatFailsSendsNothing() throws Exception {
    Journal journal = open();
    Handle<Purse> stale = alone(journal, "ada");
    stale.call(notes());
    alone(journal, "ada").call(send("bob", "first"));
    assertThat(failureOf(() -> stale.call(send("bob", "second"))).kind())
        .isEqualTo(JournalException.Kind.CONFLICT);
    assertThat(database.column(WAITING)).containsExactly("{\"text\":\"first\"}");
  }

  @Test
  void theFirstCommitRemovesItAndSoDoesAHandlerThatCommitsNothing() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    Entities<Purse> purses =
        host(
            open(),
            (context, text) -> {
              seen.add(text);
              if (text.equals("twice")) {
                context.persist(new Purse.Noted("1"));
                context.persist(new Purse.Noted("2"));
              } else if (text.equals("then throw")) {
                context.persist(new Purse.Noted("3"));
                throw new IllegalStateException("too late to matter");
              }
            });
    purses.get("ada").call(send("bob", "nothing", "twice", "then throw", "nothing more"));
    node.advance(Duration.ofMinutes(5));
    assertThat(seen).containsExactly("nothing", "twice", "then throw", "nothing more");
    assertThat(purses.get("bob").call(notes())).containsExactly("1", "2", "3");
    assertThat(database.column(WAITING)).isEmpty();
  }

  @Test
  void oneThatAlwaysFailsIsParkedAndHoldsUpOnlyItsPairUntilAnOperatorActs() throws Exception {
    AtomicBoolean mended = new AtomicBoolean();
    List<String> tried = new CopyOnWriteArrayList<>();
    Journal journal = open("messages.attempts = 4", "reminders.poll = 200ms");
    Entities<Purse> purses =
        host(
            journal,
            (context, text) -> {
              if (text.equals("hopeless") || (text.equals("poison") && !mended.get())) {
                tried.add(text);
                throw new SQLException("no " + text + "\0");
              }
              Purse.STORE.to(context, text);
            });
    purses.get("ada").call(send("bob", "poison", "hopeless", "behind"));
    purses.get("eve").call(send("bob", "other"));
    node.advance(Duration.ofMinutes(10));
    assertThat(tried).containsExactly("poison", "poison", "poison", "poison");
    assertThat(purses.get("bob").call(notes())).containsExactly("other");
    MessageTable table = journal.store.messages();
    assertThat(table.parked(10))
        .singleElement()
        .satisfies(row -> assertThat(row.failure()).contains("no poison"));
    assertThat(table.backlog()).extracting("waiting", "parked").containsExactly(3L, 1L);

    mended.set(true);
    assertThat(table.retry(table.parked(1).getFirst().offset())).isPresent();
    advanceUntil(() -> table.parked(1).size() == 1);
    assertThat(table.discard(table.parked(1).getFirst().offset())).isPresent();
    advanceUntil(() -> table.backlog().waiting() == 0);
    assertThat(purses.get("bob").call(notes())).containsExactly("other", "poison", "behind");
  }

  @Test
  void oneThatCannotBeReadIsParkedWithTheCause() throws Exception {
    Journal journal = open("messages.attempts = 2");
    alone(journal, "ada").call(send("bob", "a"));
    database.execute("UPDATE orrery_messages SET name = 'OfALaterRelease'");
    host(journal, Purse.STORE);
    node.advance(Duration.ofMinutes(1));
    assertThat(journal.store.messages().parked(1).getFirst().failure()).contains("OfALaterRelease");
  }

  @Test
  void twoInstancesThatBothTakeOneStoreItOnce() {
    Journal journal = open();
    AtomicBoolean first = new AtomicBoolean(true);
    TestNode rival = closedLater(TestNode.start());
    alone(journal, "ada").call(send("bob", "once"));
    Entities<Purse> purses =
        host(
            journal,
            (context, text) -> {
              if (first.getAndSet(false)) {
                journal.entities(
                    rival, Purse.TYPE, () -> new Purse.Service(Purse.STORE), Hosting.anywhere());
                rival.awaitIdle();
              }
              Purse.STORE.to(context, text);
            });
    node.advance(Duration.ofSeconds(5));
    assertThat(purses.get("bob").call(notes())).containsExactly("once");
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void aHandlerThatOutlastsARecoveryDoesNotStoreWhatAnotherInstanceHasTaken() {
    Journal journal = open();
    TestNode rival = closedLater(TestNode.start());
    alone(journal, "ada").call(send("bob", "once"));
    Purse.Reaction overtaken =
        (context, text) -> {
          journal.entities(
              rival, Purse.TYPE, () -> new Purse.Service(Purse.STORE), Hosting.anywhere());
          rival.awaitIdle();
          var fenced = context.fork(() -> context.persist(new Purse.Noted("fork")));
          context.await(fenced.handle((state, conflict) -> true));
          context.self().call(notes());
          Purse.STORE.to(context, text);
        };
    Entities<Purse> purses =
        node.entities(
            Purse.TYPE.key(),
            id ->
                journal
                    .spec(Purse.TYPE, id, () -> new Purse.Service(overtaken))
                    .on(Dispatcher.reentrant()),
            Hosting.anywhere());
    journal.deliverMessages(node, Purse.TYPE);
    node.advance(Duration.ofSeconds(5));
    assertThat(purses.get("bob").call(notes())).containsExactly("once");
  }

  @Test
  void aForksCommitDoesNotRemoveItAndItCannotBeStashed() throws Exception {
    Journal journal = open("messages.attempts = 1");
    Entities<Purse> purses =
        host(
            journal,
            (context, text) -> {
              context.await(context.fork(() -> context.persist(new Purse.Noted("fork"))));
              context.stash(new Purse.Note(text));
            });
    purses.get("ada").call(send("bob", "a"));
    node.advance(Duration.ofSeconds(5));
    assertThat(journal.store.messages().parked(1).getFirst().failure())
        .contains("cannot be stashed");
  }

  @Test
  void theyGetThroughAFullMailboxPassivationAndAServiceThatStopsItself() throws Exception {
    Journal journal = open("reminders.poll = 200ms");
    Purse.Reaction stopping =
        (context, text) -> {
          Purse.STORE.to(context, text);
          context.stop();
        };
    Entities<Purse> purses =
        node.entities(
            Purse.TYPE.key(),
            id -> journal.spec(Purse.TYPE, id, () -> new Purse.Service(stopping)).mailbox(1),
            Hosting.anywhere().passivation(Duration.ofMillis(1)).maxActive(1));
    journal.deliverMessages(node, Purse.TYPE);
    alone(journal, "ada").call(send("bob", "a", "b", "c"));
    alone(journal, "eve").call(send("cy", "d", "e"));
    advanceUntil(() -> database.column(WAITING).isEmpty());
    node.advance(Duration.ofSeconds(1));
    assertThat(purses.get("bob").call(notes())).containsExactly("a", "b", "c");
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void whatCannotBeStoredIsRefusedAtTheSender() {
    Handle<Purse> ada = alone(open(), "ada");
    Purse unstorable = new Purse.Run(context -> {}, null);
    assertThatThrownBy(
            () -> ada.call(run(c -> c.commit(all -> all.tell(Purse.TYPE, "bob", unstorable)))))
        .hasMessageContaining("cannot be a durable message");
    node.advance(Duration.ofSeconds(1));
    assertThatThrownBy(() -> ada.call(send("", "a"))).hasMessageContaining("1 to 1024 bytes");
  }

  @Test
  void erasureReportsThoseThatWaitAndStillDeliversThoseThatWereSent() throws Exception {
    Journal journal = open();
    String[] secrets = IntStream.range(0, 300).mapToObj(i -> "secret " + i).toArray(String[]::new);
    alone(journal, "eve").call(send("ada", secrets));
    Handle<Purse> ada = alone(journal, "ada");
    ada.call(send("bob", "before"));
    ada.call(
        run(c -> c.commit(all -> all.erase().tell(Purse.TYPE, "bob", new Purse.Note("with")))));
    node.awaitIdle();

    List<DeadLetter> reported = node.deadLetters();
    assertThat(reported).hasSize(300).allMatch(letter -> letter.reason() == Reason.ERASED);
    assertThat(reported.getFirst().message()).contains(new Purse.Note("secret 0"));
    Entities<Purse> purses = host(journal, Purse.STORE);
    node.awaitIdle();
    assertThat(purses.get("bob").call(notes())).containsExactly("before", "with");
    assertThat(purses.get("ada").call(notes())).isEmpty();
  }

  @Test
  void aMessageThatErasesItsReceiverIsNotReportedAndThoseBehindItAre() {
    Entities<Purse> purses = host(open(), (context, text) -> context.erase());
    purses.get("ada").call(send("bob", "a page of its own".repeat(150_000), "behind"));
    node.awaitIdle();
    assertThat(node.deadLetters())
        .extracting(letter -> letter.message().orElseThrow())
        .containsExactly(new Purse.Note("behind"));
  }
}
