package dev.orrery.internal.journal;

import static dev.orrery.internal.journal.Sql.update;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orrery.internal.dispatch.Machine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** SQLite, whose one write lock orders the commits of all processes that share the file. */
final class Sqlite implements Dialect {
  private static final int SQLITE_BUSY = 5;
  private static final int SQLITE_READONLY = 8;
  private static final int SQLITE_TOOBIG = 18;
  private static final int SQLITE_CONSTRAINT = 19;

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
  private static final String SEND =
      """
      INSERT INTO orrery_messages
        (from_type, from_id, type, id, journal_offset, stored_at, name, payload)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)""";
  private static final String RECEIVE =
      "DELETE FROM orrery_messages WHERE type = ? AND id = ? AND journal_offset = ?";
  private static final String ERASE =
      "INSERT INTO orrery_erasures (type, id, journal_offset, stored_at) VALUES (?, ?, ?, ?)";

  private final Duration timeout;
  private final Machine machine;

  Sqlite(Duration timeout, Machine machine) {
    this.timeout = timeout;
    this.machine = machine;
  }

  @Override
  public void prepare(Connection connection) throws SQLException {
    // Half, so that a writer hears "locked" before its service gives up waiting for it.
    Sql.execute(connection, "PRAGMA busy_timeout = " + timeout.toMillis() / 2);
    if (!writeAheadLog(connection).equals("wal")) {
      throw new IncompatibleDatabase(
          "SQLite needs a file on a local disk, because each connection to :memory: has a"
              + " database of its own. In a test, use a temporary file");
    }
    Sql.execute(connection, "PRAGMA synchronous = FULL");
    Sql.execute(connection, "PRAGMA secure_delete = ON"); // What is erased leaves the file too.
  }

  /** The switch fails at once, whatever the busy timeout, while another process is making it. */
  private String writeAheadLog(Connection connection) throws SQLException {
    long start = machine.nanoTime();
    while (true) {
      try {
        return Sql.query(connection, "PRAGMA journal_mode = WAL", row -> row.getString(1))
            .getFirst();
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLITE_BUSY || machine.nanoTime() - start > timeout.toNanos()) {
          throw e;
        }
        machine.park("SQLite's lock", MILLISECONDS.toNanos(5));
      }
    }
  }

  @Override
  public <T> List<T> query(Connection connection, String sql, Sql.Row<T> row, Object... parameters)
      throws SQLException {
    return Sql.query(connection, sql, row, parameters);
  }

  @Override
  public <T> T transaction(Connection connection, boolean writes, Sql.Work<T> work)
      throws SQLException {
    return Sql.transaction(connection, writes ? "BEGIN IMMEDIATE" : "BEGIN", work);
  }

  @Override
  public <T> T exclusively(Connection connection, Sql.Work<T> work) throws SQLException {
    return transaction(connection, true, work);
  }

  @Override
  public Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException {
    Set<StreamId> stored = new HashSet<>();
    boolean[] committing = {false};
    try {
      return exclusively(
          connection,
          locked -> {
            write(locked, appends, stored);
            committing[0] = true;
            return stored;
          });
    } catch (SQLException e) {
      int code = e.getErrorCode();
      throw committing[0] ? e : new Rejected(e, code == SQLITE_CONSTRAINT || code == SQLITE_TOOBIG);
    }
  }

  private static void write(Connection connection, List<Append> appends, Set<StreamId> stored)
      throws SQLException {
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
        offset = writeBesideEvents(connection, append, offset);
      }
      events.executeBatch();
    }
    update(connection, "UPDATE orrery_journal SET last_offset = ?", offset);
  }

  /** Returns the last offset that is taken. */
  private static long writeBesideEvents(Connection connection, Append append, long lastOffset)
      throws SQLException {
    String type = append.stream().type();
    String id = append.stream().id();
    long time = append.timeMillis();
    long offset = lastOffset;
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
    for (Append.Message message : append.sent()) {
      StreamId to = message.to();
      Payload body = message.payload();
      offset++;
      update(
          connection, SEND, type, id, to.type(), to.id(), offset, time, body.name(), body.json());
    }
    for (long received : append.received()) {
      update(connection, RECEIVE, type, id, received);
    }
    if (append.erases()) {
      offset++;
      update(connection, ERASE, type, id, offset, time);
      for (String table : List.of("orrery_events", "orrery_snapshots", "orrery_reminders")) {
        update(connection, "DELETE FROM " + table + " WHERE type = ? AND id = ?", type, id);
      }
    }
    return offset;
  }

  @Override
  public String findTable() {
    return "SELECT 1 FROM sqlite_master WHERE name = ?";
  }

  @Override
  public List<String> narrowEncoding(Connection connection) {
    return List.of();
  }

  @Override
  public boolean isForbidden(SQLException failure) {
    return failure.getErrorCode() == SQLITE_READONLY;
  }

  @Override
  public String skipLocked() {
    return "";
  }

  @Override
  public String payloadSize() {
    return "length(payload)";
  }
}
