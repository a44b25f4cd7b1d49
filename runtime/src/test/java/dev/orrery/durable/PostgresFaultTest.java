package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static dev.orrery.durable.Tally.total;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import com.zaxxer.hikari.HikariDataSource;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.testkit.TestNode;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real PostgreSQL does to a journal through its locks, settings, roles and network. */
class PostgresFaultTest extends WithDatabase {
  private static final String IMPATIENT = "timeout = 2s";

  /** The server gives up a fifth of the timeout earlier, and that must outlast a stall. */
  private static final String SERVER_GIVES_UP_FIRST = "timeout = 5s";

  private static final String WAITING_COMMITS =
      """
      SELECT pid FROM pg_locks WHERE relation = 'orrery_events'::regclass
        AND pid IN (SELECT pid FROM pg_locks WHERE NOT granted)""";
  private static final Duration BACK_OFF = Duration.ofSeconds(5);

  @BeforeEach
  void createDatabase() throws SQLException {
    database = closedLater(TestDatabase.postgres());
    node = closedLater(TestNode.start(ConfigFactory.parseString("orrery.testkit.patience = 60s")));
  }

  private Journal openAt(String url, boolean pooled, String... settings) {
    TestDatabase at = new TestDatabase(url, List.of());
    if (!pooled) {
      return closedLater(Journal.open(at.config(settings)));
    }
    HikariDataSource pool = closedLater(new HikariDataSource());
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(2);
    return closedLater(Journal.open(pool, at.config(settings)));
  }

  /** With no short timeout, since all tests on the server take turns at the lock for this. */
  private void createTables() {
    open().close();
  }

  private Statement begin(String sql) throws SQLException {
    Connection connection = closedLater(database.connect());
    Statement statement = connection.createStatement();
    statement.execute("BEGIN; " + sql);
    return statement;
  }

  private static String script(int version) throws Exception {
    try (InputStream script =
        Journal.class.getResourceAsStream("/orrery/journal-schema-" + version + ".sql")) {
      return new String(script.readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitBehindALockIsNotStoredAndLeavesNoBackend(boolean pooled) throws Exception {
    createTables();
    Handle<Tally> tally = spawn(openAt(database.url(), pooled, SERVER_GIVES_UP_FIRST), "a");
    tally.call(add(1));
    Statement index = begin("LOCK TABLE orrery_events IN SHARE MODE");
    JournalException failure = failureOf(() -> tally.call(add(10)));
    assertThat(failure).hasMessageContainingAll("was not stored", "statement timeout");
    assertThat(
            database.column(
                "SELECT pid FROM pg_locks WHERE NOT granted AND relation = 'orrery_events'::regclass"))
        .isEmpty();
    index.execute("COMMIT");
    node.advance(BACK_OFF);
    assertThat(tally.call(add(2))).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void ofTwoCommitsThatWaitForTheSamePlaceOneIsStored(int events) throws Exception {
    long[] ones = LongStream.generate(() -> 1).limit(events).toArray();
    for (String id : List.of("new", "old")) {
      long before = id.equals("old") ? spawn(open(), id).call(add(ones)) : 0;
      List<Handle<Tally>> rivals = List.of(spawn(open(), id), spawn(open(), id));
      node.awaitIdle();
      Statement gate = begin("UPDATE orrery_journal SET last_offset = last_offset");
      List<CompletableFuture<Boolean>> stored =
          rivals.stream()
              .map(tally -> tally.ask(add(ones)).handle((sum, e) -> e == null))
              .map(CompletionStage::toCompletableFuture)
              .toList();
      await().until(() -> database.column(WAITING_COMMITS).size() == 2);
      gate.execute("COMMIT");
      assertThat(stored).map(CompletableFuture::join).containsExactlyInAnyOrder(true, false);
      assertThat(spawn(open(), id).call(total())).isEqualTo(before + events);
    }
    assertThat(database.column("SELECT sequence FROM orrery_events")).hasSize(3 * events);
  }

  @Test
  void aCancelledTaskKeepsItsConnectionAndIsInterruptedAfterItsCommit() throws Exception {
    Journal journal = open();
    database.execute("ALTER TABLE orrery_events ADD backend INT DEFAULT pg_backend_pid()");
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(1));
    Statement gate = begin("UPDATE orrery_journal SET last_offset = last_offset");
    CompletableFuture<Turn> turn = new CompletableFuture<>();
    CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    Tally.Script cancelled =
        context -> {
          turn.complete(Turn.current());
          try {
            return context.persist(new Tally.Added(1)).total();
          } finally {
            interrupted.complete(Thread.interrupted());
          }
        };
    tally.tell(new Tally(cancelled, null));
    await().until(() -> database.column(WAITING_COMMITS).size() == 1);
    turn.join().cancel();
    gate.execute("COMMIT");
    assertThat(interrupted.join()).isTrue();
    assertThat(spawn(journal, "a").call(add(1))).isEqualTo(3);
    assertThat(database.column("SELECT DISTINCT backend FROM orrery_events")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatWasGivenUpCannotLandAfterTheRecovery(boolean tickerIsLate) throws Exception {
    createTables();
    Relay relay = closedLater(new Relay(database));
    Journal journal = openAt(relay.url(), false, IMPATIENT);
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(1));
    if (tickerIsLate) {
      CompletableFuture<Void> held = new CompletableFuture<>();
      closedLater(() -> held.complete(null));
      journal.store.onPoll(held::join);
    }
    relay.atNextCommit.set(Relay.Hold.EVERYTHING);
    assertThat(failureOf(() -> tally.call(add(10), Duration.ofMinutes(1))).mayHaveBeenStored())
        .isTrue();
    node.advance(BACK_OFF);
    assertThat(tally.call(total())).isEqualTo(1);
    relay.release.countDown();
    assertThat(relay.ended.await(30, SECONDS)).isTrue();
    assertThat(database.column("SELECT sequence FROM orrery_events")).containsExactly("1");
  }

  @Test
  void aNodeThatIsCutOffBeforeItsSyncIsEndedByThoseItHoldsUp() throws Exception {
    Relay relay = closedLater(new Relay(database));
    TestNode cutOff = closedLater(TestNode.start());
    Handle<Tally> stalled =
        cutOff.spawn(openAt(relay.url(), false).spec(Tally.TYPE, "a", Tally.Service::new));
    Handle<Tally> other = spawn(open(SERVER_GIVES_UP_FIRST), "b");
    other.call(add(1));
    relay.atNextCommit.set(Relay.Hold.ITS_SYNC);
    CompletableFuture<Long> sentAgain = stalled.ask(add(5)).toCompletableFuture();
    // The table is locked as soon as the statement is parsed, but the journal's row only as it
    // runs.
    String awaitingItsSync =
        """
        SELECT pid FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE mode = 'RowExclusiveLock' AND relation = 'orrery_events'::regclass
          AND backend_xid IS NOT NULL AND wait_event = 'ClientRead'""";
    await().until(() -> !database.column(awaitingItsSync).isEmpty());

    assertThat(failureOf(() -> other.call(add(1))).mayHaveBeenStored()).isFalse();
    assertThat(relay.ended.await(30, SECONDS)).isTrue();
    node.advance(BACK_OFF);
    assertThat(other.call(add(1))).isEqualTo(2);
    assertThat(sentAgain.join()).isEqualTo(5);
  }

  @Test
  void aLargeCommitOnASilentConnectionEndsAtTheDeadline() throws Exception {
    createTables();
    Relay relay = closedLater(new Relay(database));
    Journal journal = openAt(relay.url(), false, IMPATIENT);
    Handle<Tally> tally = spawn(journal, "a");
    relay.atNextCommit.set(Relay.Hold.EVERYTHING);
    Tally.Noted large = new Tally.Noted("x".repeat(6_000_000));
    assertThat(failureOf(() -> tally.call(run(context -> context.persist(large).total()))))
        .hasMessageContaining("orrery.durable.timeout");
    assertThat(spawn(journal, "b").call(add(1))).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void commitsAreSynchronousAndReadCommittedWhateverTheDefaults(boolean pooled) throws Exception {
    String url =
        database.url()
            + "&options=-c%20synchronous_commit=off%20-c%20default_transaction_isolation=serializable";
    Journal journal = openAt(url, pooled);
    database.execute(
        """
        ALTER TABLE orrery_events ADD settings TEXT DEFAULT
          current_setting('synchronous_commit') || ', ' || current_setting('transaction_isolation')""");
    spawn(journal, "a").call(add(1));
    assertThat(database.column("SELECT settings FROM orrery_events"))
        .containsExactly("on, read committed");
  }

  @Test
  void erasingAndReadingOneIdTouchOnlyItsOwnEventsAlsoBeforeAnalyze() throws Exception {
    try (Journal journal = Journal.open(database.config())) {
      spawn(journal, "other").call(add(new long[2000]));
      Handle<Tally> tally = spawn(journal, "a");
      tally.call(add(1, 2, 3));
      assertThat(journal.read(Tally.TYPE, "a", 1, 100)).hasSize(3);
      tally.call(Tally.erase());
    }

    // A backend reports its counts when it ends.
    String deleted =
        "SELECT n_tup_del FROM pg_stat_user_tables WHERE relid = 'orrery_events'::regclass";
    await().until(() -> database.column(deleted).equals(List.of("3")));
    String read =
        """
        SELECT sum(idx_tup_read) + max(seq_tup_read)
        FROM pg_stat_user_indexes JOIN pg_stat_user_tables USING (relid)
        WHERE relid = 'orrery_events'::regclass""";
    assertThat(Long.parseLong(database.column(read).getFirst())).isLessThan(100);
  }

  @Test
  void aPoolGetsItsConnectionsBackAsTheyWere() throws Exception {
    HikariDataSource pool = closedLater(new HikariDataSource());
    pool.setJdbcUrl(database.url());
    pool.setMaximumPoolSize(1);
    spawn(closedLater(Journal.open(pool, database.config())), "a").call(add(1));
    try (Connection connection = pool.getConnection();
        var rows =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT current_setting('statement_timeout') || current_setting('enable_seqscan')")) {
      rows.next();
      assertThat(rows.getString(1)).isEqualTo("0on");
    }
  }

  @Test
  void inLatin1ANewJournalIsRefusedAndInAnOldOneABadAppendFailsAlone() throws Exception {
    String name = "latin1_" + UUID.randomUUID().toString().replace("-", "");
    TestDatabase server =
        closedLater(
            new TestDatabase(database.url(), List.of("DROP DATABASE " + name + " WITH (FORCE)")));
    server.execute("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    String url =
        server
            .url()
            .replaceFirst("/[^/?]*\\?", "/" + name + "?")
            .replaceFirst("currentSchema=\\w+", "currentSchema=public");
    database = new TestDatabase(url, List.of());
    assertThatThrownBy(this::open).hasMessageContainingAll("LATIN1", "UTF8");

    database.execute(script(1));
    Journal journal = open();
    List<Handle<Tally>> tallies =
        IntStream.range(0, 21).mapToObj(i -> spawn(journal, "t" + i)).toList();
    node.awaitIdle();
    Statement gate = begin("UPDATE orrery_journal SET last_offset = last_offset");
    List<CompletableFuture<Long>> good =
        tallies.stream().skip(1).map(tally -> tally.ask(add(1)).toCompletableFuture()).toList();
    await().until(() -> journal.store.commitsWaiting() == 19);
    var bad =
        CompletableFuture.supplyAsync(
            () ->
                failureOf(
                    () ->
                        tallies
                            .getFirst()
                            .call(run(c -> c.persist(new Tally.Noted("€")).total()))));
    await().until(() -> journal.store.commitsWaiting() == 20);
    gate.execute("COMMIT");
    assertThat(bad.join()).hasMessageContainingAll("was not stored", "LATIN1");
    assertThat(good).allMatch(sum -> sum.join() == 1);
  }

  @Test
  void theMigrationWaitsForNoWriterAndSurvivesOneThatDiedMidway() throws Exception {
    database.execute(script(1));
    begin(
        "UPDATE orrery_journal SET last_offset = 1; LOCK TABLE orrery_events, orrery_streams IN ROW EXCLUSIVE MODE");
    Statement dying =
        begin(
            "SELECT pg_advisory_xact_lock(x'6f7272657279'::bigint); "
                + script(2).substring(0, script(2).indexOf(';')));
    CompletableFuture<Journal> opening =
        CompletableFuture.supplyAsync(() -> Journal.open(database.config()));
    await()
        .until(
            () ->
                !database
                    .column("SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                    .isEmpty());
    dying.getConnection().abort(Runnable::run);
    closedLater(opening.join());
    assertThat(database.column("SELECT version FROM orrery_schema")).containsExactly("2");
  }

  @Test
  void aRoleThatMayNotCreateTablesGetsTheOldFeaturesUntilTheScriptIsRun() throws Exception {
    String role = "app_" + UUID.randomUUID().toString().replace("-", "");
    String schema = database.column("SELECT current_schema()").getFirst();
    closedLater(
        new TestDatabase(database.url(), List.of("DROP OWNED BY " + role, "DROP ROLE " + role)));
    String grant =
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA " + schema + " TO " + role;
    database.execute(
        script(1)
            + "CREATE ROLE "
            + role
            + "; GRANT USAGE ON SCHEMA "
            + schema
            + " TO "
            + role
            + "; "
            + grant);
    Journal journal = openAt(database.url() + "&options=-c%20role=" + role, false);
    Handle<Tally> tally =
        journal.entities(node, Tally.TYPE, Tally.Service::new, Hosting.anywhere()).get("a");
    assertThat(tally.call(add(1))).isEqualTo(1);
    assertThat(failureOf(() -> tally.call(Tally.erase())))
        .hasMessageContaining("journal-schema-2.sql");
    assertThatThrownBy(() -> journal.subscription("mail", Tally.TYPE, stored -> {}))
        .hasMessageContaining("journal-schema-2.sql");

    database.execute(script(2) + script(2));
    node.advance(BACK_OFF);
    assertThat(failureOf(() -> tally.call(Tally.erase()))).hasMessageContaining("grant");
    database.execute(grant);
    node.advance(BACK_OFF);
    assertThat(tally.call(Tally.erase())).isZero();
  }
}
