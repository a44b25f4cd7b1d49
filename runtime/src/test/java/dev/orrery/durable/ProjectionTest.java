package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.durable.Tally.Added;
import dev.orrery.durable.Tally.Event;
import dev.orrery.testkit.TestNode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProjectionTest extends OnEachDatabase {
  private static final String SUMS = "SELECT id || '=' || total FROM sums ORDER BY id";

  private Journal journal;

  static class Sums implements Projection.Handler<Event> {
    @Override
    public void reset(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE IF NOT EXISTS sums (id TEXT PRIMARY KEY, total BIGINT)");
        statement.execute("DELETE FROM sums");
      }
    }

    @Override
    public void handle(Connection connection, StoredEvent<Event> stored) throws Exception {
      String sql =
          "INSERT INTO sums VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET total = sums.total + excluded.total";
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.setString(1, stored.id());
        statement.setLong(2, ((Added) stored.event()).amount());
        statement.executeUpdate();
      }
    }

    @Override
    public void erased(Connection connection, String id) throws SQLException {
      try (PreparedStatement statement =
          connection.prepareStatement("DELETE FROM sums WHERE id = ?")) {
        statement.setString(1, id);
        statement.executeUpdate();
      }
    }
  }

  @BeforeEach
  void openWithoutPolls() {
    journal = open("reminders.poll = 1h");
  }

  private Handle<Projection> host(String name, Spec<Projection> spec) {
    Handle<Projection> handle =
        node.singleton(Key.of(name, Projection.class), spec, Hosting.anywhere());
    node.awaitIdle();
    return handle;
  }

  private Handle<Projection> project(Projection.Handler<Event> handler) {
    return host("sums", journal.projection("sums", Tally.TYPE, handler));
  }

  private List<String> sums() throws SQLException {
    node.awaitIdle();
    return database.column(SUMS);
  }

  @Test
  void aCommitWakesItAndARestartGoesOnFromItsOffset() throws Exception {
    spawn(journal, "a").call(add(1, 2));
    project(new Sums());
    spawn(journal, "b").call(add(5));
    assertThat(sums()).containsExactly("a=3", "b=5");
    node.close();

    node = closedLater(TestNode.start());
    spawn(journal, "a").call(add(10));
    Handle<Projection> again = project(new Sums());
    assertThat(sums()).containsExactly("a=13", "b=5");
    assertThat(again.call(Projection.status()).lag()).isZero();
    assertThat(node.deadLetters()).isEmpty();
  }

  @Test
  void itFindsWhatAnotherProcessCommitsAtAPoll() {
    journal = open("reminders.poll = 200ms");
    project(new Sums());
    closedLater(TestNode.start())
        .spawn(open().spec(Tally.TYPE, "a", Tally.Service::new))
        .call(add(7));
    advanceUntil(() -> sums().equals(List.of("a=7")));
  }

  @Test
  void itGoesOnAfterItsMailboxWasFull() {
    journal = open("reminders.poll = 50ms");
    spawn(journal, "a").call(add(LongStream.rangeClosed(1, 40).toArray()));
    List<Long> seen = new CopyOnWriteArrayList<>();
    CompletableFuture<Handle<Projection>> self = new CompletableFuture<>();
    Projection.Subscriber<Event> crowded =
        stored -> {
          seen.add(stored.sequence());
          var unused = self.join().ask(Projection.status());
        };
    self.complete(node.spawn(journal.subscription("mail", Tally.TYPE, crowded).mailbox(1)));
    advanceUntil(() -> seen.size() == 40);
  }

  @Test
  void instancesThatOverlapCountEachEventOnce() throws Exception {
    project(new Sums());
    for (int i = 0; i < 2; i++) {
      node.spawn(open().projection("sums", Tally.TYPE, new Sums()));
    }
    Handle<Tally> tally = spawn(journal, "a");
    for (int i = 0; i < 30; i++) {
      tally.call(add(1, 1, 1));
    }
    node.advance(Duration.ofSeconds(5));
    assertThat(sums()).containsExactly("a=90");
  }

  @Test
  void aFailingEventHoldsItUpUntilItPassesOrIsSkipped() throws Exception {
    AtomicBoolean mended = new AtomicBoolean();
    spawn(journal, "a").call(add(1, 1, 1, 100, 1, 1000, 1));
    Handle<Projection> sums =
        project(
            new Sums() {
              @Override
              public void handle(Connection connection, StoredEvent<Event> stored)
                  throws Exception {
                super.handle(connection, stored);
                long amount = ((Added) stored.event()).amount();
                if (amount == 1000 || (amount == 100 && !mended.get())) {
                  throw new AssertionError("too much");
                }
              }
            });
    node.advance(Duration.ofMinutes(2));
    assertThat(sums()).containsExactly("a=3");
    Projection.Status status = sums.call(Projection.status());
    assertThat(status.failure().orElseThrow()).contains("event 4 of tally 'a'", "too much");
    assertThat(status.lag()).isEqualTo(4);
    assertThat(status.lagTime()).isEqualTo(Duration.ofMinutes(2));

    mended.set(true);
    node.advance(Duration.ofSeconds(30));
    assertThat(sums()).containsExactly("a=104");
    sums.call(Projection.skip());
    assertThat(sums()).containsExactly("a=105");
    assertThat(sums.call(Projection.status()).failure()).isEmpty();
    assertThatThrownBy(() -> sums.call(Projection.skip())).hasMessageContaining("none to skip");
  }

  @Test
  void itIsPausedResumedAndRebuilt() throws Exception {
    Handle<Projection> sums = project(new Sums());
    Handle<Tally> tally = spawn(journal, "a");
    assertThat(sums.call(Projection.pause()).paused()).isTrue();
    tally.call(add(LongStream.rangeClosed(1, 100).toArray()));
    assertThat(sums()).isEmpty();
    sums.call(Projection.resume());
    assertThat(sums()).containsExactly("a=5050");
    database.execute("UPDATE sums SET total = -1");
    sums.call(Projection.rebuild());
    assertThat(sums()).containsExactly("a=5050");
  }

  @Test
  void oneWithoutAResetIsRebuiltOnlyWhilePaused() {
    List<Long> seen = new CopyOnWriteArrayList<>();
    Handle<Projection> plain = project((connection, stored) -> seen.add(stored.sequence()));
    spawn(journal, "a").call(add(1));
    node.awaitIdle();
    assertThatThrownBy(() -> plain.call(Projection.rebuild())).hasMessageContaining("Pause it");
    plain.call(Projection.pause());
    plain.call(Projection.rebuild());
    plain.call(Projection.resume());
    node.awaitIdle();
    assertThat(seen).containsExactly(1L, 1L);
  }

  @Test
  void aHandlerCannotEndTheTransaction() throws Exception {
    Handle<Projection> sums =
        project(
            new Sums() {
              @Override
              public void handle(Connection connection, StoredEvent<Event> stored)
                  throws Exception {
                super.handle(connection, stored);
                connection.close();
                connection.commit();
              }
            });
    spawn(journal, "a").call(add(1));
    assertThat(sums()).isEmpty();
    assertThat(sums.call(Projection.status()).failure().orElseThrow())
        .contains("Connection.commit");
  }

  @Test
  void itHearsOfAnErasureBetweenTheOldEventsAndTheNew() throws Exception {
    Handle<Projection> sums = project(new Sums());
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(5));
    node.awaitIdle();
    sums.call(Projection.pause());
    tally.call(add(6));
    tally.call(
        run(
            context -> {
              context.erase();
              return context.persist(new Added(2)).total();
            }));
    sums.call(Projection.resume());
    assertThat(sums()).containsExactly("a=2");
  }

  @Test
  void aSubscriptionRetriesFromTheEventThatFailedWithBackOff() {
    List<String> seen = new CopyOnWriteArrayList<>();
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(1, 2, 3));
    Projection.Subscriber<Event> mail =
        new Projection.Subscriber<>() {
          @Override
          public void handle(StoredEvent<Event> stored) {
            seen.add("" + stored.sequence());
            if (stored.sequence() == 2 && seen.size() < 4) {
              throw new IllegalStateException("the mail server is away");
            }
          }

          @Override
          public void erased(String id) {
            seen.add("erased " + id);
          }
        };
    host("mail", journal.subscription("mail", Tally.TYPE, mail));
    assertThat(seen).containsExactly("1", "2");
    node.advance(Duration.ofMillis(299));
    assertThat(seen).containsExactly("1", "2", "2");
    node.advance(Duration.ofMillis(1));
    tally.call(Tally.erase());
    node.awaitIdle();
    assertThat(seen).containsExactly("1", "2", "2", "2", "3", "erased a");
  }

  @Test
  void anEventThatCannotBeReadIsAFailureLikeAnyOther() throws Exception {
    spawn(journal, "a").call(add(1, 2, 4));
    database.execute("UPDATE orrery_events SET name = 'Unknown' WHERE sequence = 2");
    Handle<Projection> sums = project(new Sums());
    assertThat(sums.call(Projection.status()).failure().orElseThrow()).contains("'Unknown'");
    sums.call(Projection.skip());
    assertThat(sums()).containsExactly("a=5");
  }

  @Test
  void aNameBelongsToOneType() {
    journal.projection("sums", Tally.TYPE, new Sums());
    assertThatThrownBy(() -> journal.subscription("sums", Purse.TYPE, stored -> {}))
        .hasMessageContaining("another name");
  }

  @Test
  void oldEventsGoOnlyOnceEveryProjectionHasPassedThem() throws Exception {
    var ageing = Tally.TYPE.snapshotEvery(3).dropEventsBeforeSnapshot();
    String stored = "SELECT sequence FROM orrery_events ORDER BY sequence";
    Spec<Projection> notYetHosted = journal.projection("sums", ageing, new Sums());
    Handle<Tally> tally = node.spawn(journal.spec(ageing, "a", Tally.Service::new));
    tally.call(add(1, 2, 3));
    tally.call(add(4));
    node.awaitIdle();
    assertThat(database.column(stored)).hasSize(4);

    Handle<Projection> sums = host("sums", notYetHosted);
    assertThat(sums()).containsExactly("a=10");
    assertThat(database.column(stored)).containsExactly("4");
    assertThat(node.spawn(journal.spec(ageing, "a", Tally.Service::new)).call(Tally.total()))
        .isEqualTo(10);
    assertThatThrownBy(() -> sums.call(Projection.rebuild()))
        .hasMessageContaining("drops its old events");
  }
}
