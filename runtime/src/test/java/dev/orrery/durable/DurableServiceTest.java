package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static dev.orrery.durable.Tally.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Supervision;
import dev.orrery.durable.Tally.Added;
import dev.orrery.durable.Tally.Event;
import dev.orrery.durable.Tally.Noted;
import dev.orrery.durable.Tally.Sum;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DurableServiceTest extends OnEachDatabase {
  private static final String COUNT = "SELECT count(*) FROM orrery_events";

  @Test
  void persistReturnsOnceOtherConnectionsSeeTheEvent() {
    long seen =
        spawn(open(), "a")
            .call(
                run(
                    context -> {
                      context.persist(new Added(5));
                      return Long.parseLong(database.column(COUNT).getFirst());
                    }));
    assertThat(seen).isEqualTo(1);
  }

  @Test
  void eachIdRecoversItsOwnEventsInAnotherJournal() {
    Journal first = open();
    spawn(first, "a").call(add(1, 2));
    spawn(first, "b").call(add(10));
    first.close();

    Handle<Tally> again = spawn(open(), "a");
    assertThat(again.call(total())).isEqualTo(3);
    assertThat(again.call(run(DurableContext::sequence))).isEqualTo(2);
    assertThat(again.call(add(4))).isEqualTo(7);
  }

  @Test
  void anEventThatApplyRefusesStoresNothingOfItsCommit() throws Exception {
    Handle<Tally> tally = spawn(open(), "a");
    assertThatThrownBy(() -> tally.call(add(1, Long.MAX_VALUE)))
        .hasCauseInstanceOf(ArithmeticException.class);
    node.advance(Duration.ofSeconds(1));
    assertThat(tally.call(total())).isZero();
    assertThat(database.column(COUNT)).containsExactly("0");
  }

  @Test
  void aCommitOverTheSizeLimitIsRefusedAndTheServiceGoesOn() {
    var type = Tally.TYPE.supervised(Supervision.resume());
    Handle<Tally> tally = node.spawn(open("max-size = 100").spec(type, "a", Tally.Service::new));
    assertThatThrownBy(() -> tally.call(run(c -> c.persist(new Noted("x".repeat(100))).total())))
        .hasMessageContaining("orrery.durable.max-size");
    assertThat(tally.call(add(1))).isEqualTo(1);
  }

  @Test
  void aSnapshotBoundsRecovery() {
    Journal journal = open();
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(LongStream.rangeClosed(1, 100).toArray()));
    tally.call(add(1, 1, 1));
    assertThat(eventsReplayed(journal, Tally.TYPE, 5053)).isEqualTo(3);
  }

  @Test
  void anUnreadableOrOutdatedSnapshotGivesWayToTheEvents() throws Exception {
    Journal journal = open();
    spawn(journal, "a").call(add(LongStream.generate(() -> 1).limit(2500).toArray()));
    assertThat(eventsReplayed(journal, Tally.TYPE.snapshotVersion(2), 2500)).isEqualTo(2500);
    database.execute("UPDATE orrery_snapshots SET payload = '{\"sum\":1}'");
    assertThat(eventsReplayed(journal, Tally.TYPE, 2500)).isEqualTo(2500);
  }

  private int eventsReplayed(Journal journal, DurableType<Tally, Event, Sum> type, long expected) {
    AtomicInteger applied = new AtomicInteger();
    class Counting extends Tally.Service {
      @Override
      public Sum apply(Sum sum, Event event) {
        applied.incrementAndGet();
        return super.apply(sum, event);
      }
    }
    assertThat(node.spawn(journal.spec(type, "a", Counting::new)).call(total()))
        .isEqualTo(expected);
    return applied.get();
  }

  @Test
  void theSlowerOfTwoInstancesIsFencedAndRecovers() {
    Handle<Tally> stale = spawn(open(), "a");
    Handle<Tally> current = spawn(open(), "a");
    for (int round = 1; round <= 2; round++) { // On a new stream, then on an existing one.
      stale.call(total());
      current.call(add(1));
      JournalException failure = failureOf(() -> stale.call(add(100, 100, 100)));
      assertThat(failure.kind()).isEqualTo(JournalException.Kind.CONFLICT);
      assertThat(failure.mayHaveBeenStored()).isFalse();
      node.advance(Duration.ofSeconds(1));
      assertThat(stale.call(total())).isEqualTo(round);
    }
  }

  @Test
  void theFenceHoldsAfterOldEventsAreDeleted() throws Exception {
    Journal journal = open();
    Handle<Tally> stale = spawn(journal, "a");
    stale.call(add(1));
    spawn(journal, "a").call(add(new long[100]));
    database.execute("DELETE FROM orrery_events");

    assertThat(failureOf(() -> stale.call(add(1))).kind())
        .isEqualTo(JournalException.Kind.CONFLICT);
    node.advance(Duration.ofSeconds(1));
    assertThat(stale.call(run(DurableContext::sequence))).isEqualTo(101);
  }

  @Test
  void aStreamThatWasRemovedDoesNotResumeInItsMiddle() throws Exception {
    Handle<Tally> tally = spawn(open(), "a");
    tally.call(add(1));
    database.execute("DELETE FROM orrery_events; DELETE FROM orrery_streams");
    assertThat(failureOf(() -> tally.call(add(1))).kind())
        .isEqualTo(JournalException.Kind.CONFLICT);
  }

  @Test
  void noOtherTaskRunsBetweenACheckAndItsCommit() {
    Handle<Tally> tally = spawn(open(), "a");
    Tally.Script forkTwenty =
        context -> {
          Runnable fillToFive =
              () -> {
                if (context.state().total() < 5) {
                  context.persist(new Added(1));
                }
              };
          IntStream.range(0, 20)
              .mapToObj(i -> context.fork(fillToFive))
              .toList()
              .forEach(context::await);
          return context.state().total();
        };
    assertThat(tally.call(run(forkTwenty))).isEqualTo(5);
  }

  @Test
  void persistRefusesAForeignThreadAndAWorker() {
    Journal journal = open();
    var leaked = new CompletableFuture<DurableContext<Tally, Event, Sum>>();
    spawn(journal, "a").call(run(context -> leaked.complete(context) ? 1 : 0));
    assertThatThrownBy(() -> leaked.join().persist(new Added(1)))
        .isInstanceOf(IllegalStateException.class);

    var spec = journal.spec(Tally.TYPE, "b", Tally.Service::new);
    Handle<Tally> onWorker =
        node.spawn(spec.on(Dispatcher.workers()).supervised(Supervision.stop()));
    assertThat(node.watch(onWorker).next().reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void becomeKeepsTheDurableState() {
    Handle<Tally> tally = spawn(open(), "a");
    tally.call(
        run(
            context -> {
              context.become((same, next) -> next.reply().complete(-context.state().total()));
              return context.persist(new Added(3)).total();
            }));
    assertThat(tally.call(total())).isEqualTo(-3);
  }

  @Test
  void idsAndTextStayText() {
    Journal journal = open();
    String text = "nul \0, half \ud83d, whole \ud83d\ude00, \\u0041 \"{}' ";
    List<String> ids = List.of("'; DROP TABLE x; --", "{\"a\\\",b}", "NULL", " ", "é".repeat(512));
    for (String id : ids) {
      spawn(journal, id).call(run(context -> context.persist(new Noted(text)).total()));
    }
    List<StoredEvent<Event>> stored = journal.read(Tally.TYPE, 0, 10);
    assertThat(stored).extracting(StoredEvent::id).isEqualTo(ids);
    assertThat(stored).extracting(StoredEvent::event).containsOnly(new Noted(text));
    for (String id : List.of("", "a\0", "\ud83d", "é".repeat(513))) {
      assertThatIllegalArgumentException().isThrownBy(() -> spawn(journal, id));
    }
  }

  @Test
  void itRunsOnTheApplicationsPoolWhateverItsDefaults() throws Exception {
    HikariDataSource pool = closedLater(new HikariDataSource());
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(1);
    pool.setAutoCommit(false);
    Journal journal = closedLater(Journal.open(pool));
    spawn(journal, "a").call(add(1, 2));
    assertThat(database.column(COUNT)).containsExactly("2");
    assertThat(spawn(journal, "a").call(total())).isEqualTo(3);
  }
}
