package dev.orrery.cluster.internal.simulation;

import com.typesafe.config.Config;
import dev.orrery.durable.Journal;
import dev.orrery.internal.durable.Journals;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One SQLite database in memory, which outlives every member, and what can go wrong with it. All
 * {@link SimConnection}s share one real one, which spares each seed the disk. So a transaction
 * keeps out readers as well as writers, though only if its thread waits before it ends.
 */
public final class SimDatabase {
  private static final Duration LATENCY = Duration.ofMillis(1);

  /** There and back, some of these outlast the default {@code orrery.durable.timeout}. */
  private static final Duration SLOW_LATENCY = Duration.ofSeconds(8);

  private static final long HEALING_LOOK_NANOS = 250_000_000;

  private static final String STALE_WRITE = "a stale instance has passed the fence of the journal";

  /** The journal's own fence must keep this idle. */
  private static final String GUARD =
      """
      CREATE TRIGGER IF NOT EXISTS test_cluster_fence BEFORE UPDATE OF revision ON orrery_streams
      WHEN NEW.revision <= OLD.revision BEGIN SELECT RAISE(ABORT, '%s'); END"""
          .formatted(STALE_WRITE);

  private final Timeline time;
  private final Trace trace;
  private final Consumer<String> broken;
  private @Nullable Connection sqlite;
  private UnaryOperator<String> sabotage = UnaryOperator.identity();
  private long downUntilNanos;
  private long slowUntilNanos;
  private long deafUntilNanos;
  private boolean opening;

  /** The journal's statements by their text, since SQLite parses most for longer than they run. */
  final Map<String, PreparedStatement> idleStatements = new HashMap<>();

  /** The connection that is in a transaction. */
  @Nullable SimConnection writer;

  SimDatabase(Timeline time, Trace trace, Consumer<String> broken) {
    this.time = time;
    this.trace = trace;
    this.broken = broken;
  }

  /** Every read and commit is refused for a time. */
  public void refuse(Duration length) {
    downUntilNanos = Math.max(downUntilNanos, time.in(length));
  }

  /** Requests and answers take up to several seconds each, for a time. */
  public void delay(Duration length) {
    slowUntilNanos = Math.max(slowUntilNanos, time.in(length));
  }

  /** Commits are stored for a time, but their connections break before the answer. */
  public void loseAnswers(Duration length) {
    deafUntilNanos = Math.max(deafUntilNanos, time.in(length));
  }

  /** Changes each statement that is prepared from now on. */
  public void sabotage(UnaryOperator<String> rewrite) {
    sabotage = rewrite;
    idleStatements.clear();
  }

  public void heal() {
    downUntilNanos = 0;
    slowUntilNanos = 0;
    deafUntilNanos = 0;
  }

  public boolean isUsed() {
    return sqlite != null;
  }

  /** The test's own way in, which no fault touches. */
  public DataSource source() {
    return new SimDataSource(this, null);
  }

  /** Opening meets no fault: a process that it failed would only be started again. */
  Journal open(Config config, SimMachine machine) {
    while (writer != null) {
      travel(machine);
    }
    opening = true;
    try {
      Journal journal = Journals.open(config, new SimDataSource(this, machine), machine);
      execute(GUARD);
      return journal;
    } finally {
      opening = false;
    }
  }

  Connection sqlite() {
    if (sqlite == null) {
      try {
        sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
      } catch (SQLException e) {
        throw new IllegalStateException(
            "A test cluster keeps its journal in SQLite. Add the test dependency"
                + " org.xerial:sqlite-jdbc",
            e);
      }
    }
    return sqlite;
  }

  /** The journal asks for a write-ahead log so that its connections see one database. These do. */
  String rewrite(String sql) {
    return sql.startsWith("PRAGMA journal_mode") ? "SELECT 'wal'" : sabotage.apply(sql);
  }

  /** Carries a request here, and waits until no transaction is open. */
  void request(SimMachine from) throws SQLException {
    if (!opening) {
      do {
        travel(from);
      } while (writer != null);
      if (time.nowNanos() < downUntilNanos) {
        throw new SQLException("the test cluster's database is down", "08001");
      }
    }
  }

  /** Carries an answer back, or loses it. */
  void answer(SimMachine to, boolean wrote) throws SQLException {
    if (!opening) {
      travel(to);
      if (wrote && time.nowNanos() < Math.max(deafUntilNanos, downUntilNanos)) {
        trace.step(to, "loses the database's answer to a commit", "");
        throw new SQLException("the connection to the test cluster's database broke", "08006");
      }
    }
  }

  void noteFailure(Throwable failure) {
    if (String.valueOf(failure.getMessage()).contains(STALE_WRITE)) {
      broken.accept(STALE_WRITE);
    }
  }

  /** Ends the transaction of a process that has gone. */
  void disconnect(SimMachine machine) {
    if (writer != null && writer.isOf(machine)) {
      rollBack();
    }
  }

  void rollBack() {
    writer = null;
    // An error may have ended the transaction already, and a savepoint then begins one.
    execute("SAVEPOINT ending");
    execute("ROLLBACK");
  }

  void close() {
    try {
      if (sqlite != null) {
        sqlite.close();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What a slow database holds back goes on when that fault ends. */
  private void travel(SimMachine machine) {
    long heldUntilNanos = time.nowNanos() < slowUntilNanos ? time.in(time.upTo(SLOW_LATENCY)) : 0;
    for (long left; (left = Math.min(heldUntilNanos, slowUntilNanos) - time.nowNanos()) > 0; ) {
      machine.sleep("the database", Math.min(left, HEALING_LOOK_NANOS));
    }
    machine.sleep("the database", 1 + time.upTo(LATENCY).toNanos());
  }

  private void execute(String sql) {
    try (Statement statement = sqlite().createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
