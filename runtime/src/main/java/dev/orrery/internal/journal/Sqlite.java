package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** SQLite, whose one write lock orders the commits of all processes that share the file. */
final class Sqlite implements Dialect {
  private static final int SQLITE_BUSY = 5;

  private static final String START_STREAM =
      """
      INSERT INTO orrery_streams (sequence, revision, commit_id, type, id) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO NOTHING""";
  private static final String ADVANCE_STREAM =
      """
      UPDATE orrery_streams SET sequence = ?1, revision = ?2, commit_id = ?3
      WHERE type = ?4 AND id = ?5 AND revision = ?2 - 1""";
  private static final String ADD_EVENT =
      """
      INSERT INTO orrery_events (type, id, sequence, journal_offset, stored_at, name, payload)
      VALUES (?, ?, ?, ?, ?, ?, ?)""";
  private static final String SET_SNAPSHOT =
      "REPLACE INTO orrery_snapshots (type, id, sequence, version, payload) VALUES (?, ?, ?, ?, ?)";
  private static final String SET_REMINDER =
      "REPLACE INTO orrery_reminders (type, id, name, due_at, period_ms) VALUES (?, ?, ?, ?, ?)";
  private static final String CANCEL_REMINDER =
      "DELETE FROM orrery_reminders WHERE type = ? AND id = ? AND name = ?";

  @Override
  public void prepare(Connection connection, Duration timeout) throws SQLException {
    // Half, so that a writer hears "locked" before its service gives up waiting for it.
    Sql.execute(connection, "PRAGMA busy_timeout = " + timeout.toMillis() / 2);
    if (!writeAheadLog(connection, timeout).equals("wal")) {
      throw new IncompatibleDatabase(
          "SQLite needs a file on a local disk, because each connection to :memory: has a"
              + " database of its own. In a test, use a temporary file");
    }
    Sql.execute(connection, "PRAGMA synchronous = FULL");
  }

  /** The switch fails at once, whatever the busy timeout, while another process is making it. */
  private static String writeAheadLog(Connection connection, Duration timeout) throws SQLException {
    long start = System.nanoTime();
    while (true) {
      try {
        return Sql.query(connection, "PRAGMA journal_mode = WAL", row -> row.getString(1))
            .getFirst();
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLITE_BUSY || System.nanoTime() - start > timeout.toNanos()) {
          throw e;
        }
        LockSupport.parkNanos(MILLISECONDS.toNanos(5));
      }
    }
  }

  @Override
  public String findSchema() {
    return "SELECT 1 FROM sqlite_master WHERE name = 'orrery_journal'";
  }

  @Override
  public <T> T exclusively(Connection connection, Connections.Work<T> work) throws SQLException {
    return Sql.transaction(connection, "BEGIN IMMEDIATE", work);
  }

  @Override
  public Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException {
    return exclusively(connection, locked -> write(locked, appends));
  }

  private static Set<StreamId> write(Connection connection, List<Append> appends)
      throws SQLException {
    Set<StreamId> stored = new HashSet<>();
    long offset =
        Sql.query(connection, "SELECT last_offset FROM orrery_journal", row -> row.getLong(1))
            .getFirst();
    try (PreparedStatement start = connection.prepareStatement(START_STREAM);
        PreparedStatement advance = connection.prepareStatement(ADVANCE_STREAM);
        PreparedStatement events = connection.prepareStatement(ADD_EVENT)) {
      for (Append append : appends) {
        String type = append.stream().type();
        String id = append.stream().id();
        Head head = append.head();
        PreparedStatement fence = append.after().equals(Head.EMPTY) ? start : advance;
        Sql.bind(fence, head.sequence(), head.revision(), append.commitId(), type, id).addBatch();
        if (fence.executeBatch()[0] == 0) {
          continue;
        }
        stored.add(append.stream());
        long sequence = append.after().sequence();
        for (Payload event : append.events()) {
          sequence++;
          offset++;
          long time = append.timeMillis();
          Sql.bind(events, type, id, sequence, offset, time, event.name(), event.json()).addBatch();
        }
        writeBesideEvents(connection, append);
      }
      events.executeBatch();
    }
    update(connection, "UPDATE orrery_journal SET last_offset = ?", offset);
    return stored;
  }

  private static void writeBesideEvents(Connection connection, Append append) throws SQLException {
    String type = append.stream().type();
    String id = append.stream().id();
    Snapshot state = append.snapshot();
    if (state != null) {
      update(connection, SET_SNAPSHOT, type, id, state.sequence(), state.version(), state.json());
    }
    for (Append.Reminder set : append.reminders()) {
      update(connection, SET_REMINDER, type, id, set.name(), set.dueAtMillis(), set.periodMillis());
    }
    for (String name : append.cancelled()) {
      update(connection, CANCEL_REMINDER, type, id, name);
    }
  }

  private static void update(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      Sql.bind(statement, parameters).executeUpdate();
    }
  }

  @Override
  public String skipLocked() {
    return "";
  }
}
