package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The journal's tables. Any thread may call these methods, and all of them block. */
public final class Store implements AutoCloseable {
  private static final String START =
      """
      SELECT s.sequence, s.revision, n.sequence, n.version, n.payload
      FROM orrery_streams s LEFT JOIN orrery_snapshots n ON n.type = s.type AND n.id = s.id
      WHERE s.type = ? AND s.id = ?""";
  private static final String EVENTS =
      "SELECT type, id, sequence, journal_offset, stored_at, name, payload FROM orrery_events ";
  private static final String OF_STREAM =
      EVENTS + "WHERE type = ? AND id = ? AND sequence > ? AND sequence <= ? ORDER BY sequence";
  private static final String OF_TYPE =
      EVENTS + "WHERE type = ? AND journal_offset > ? ORDER BY journal_offset LIMIT ?";
  private static final String NEXT_DUE =
      "SELECT due_at FROM orrery_reminders WHERE type = ? ORDER BY due_at LIMIT 1";
  private static final String CLAIM =
      """
      WITH due AS MATERIALIZED (
        SELECT type, id, name FROM orrery_reminders WHERE type = ? AND due_at <= ?
        ORDER BY due_at LIMIT ?%s)
      UPDATE orrery_reminders SET due_at = ? + period_ms
      WHERE (type, id, name) IN (SELECT * FROM due) RETURNING id, name""";

  /** Where a recovery ends, and the snapshot that it may begin from. */
  public record Start(Head head, @Nullable Snapshot snapshot) {}

  /** A reminder whose time has come. */
  public record Due(String id, String name) {}

  private final Connections readers;
  private final Committer committer;
  private final String claim;
  private final Environment environment;

  private Store(
      Connections readers, Committer committer, Dialect dialect, Environment environment) {
    this.environment = environment;
    this.readers = readers;
    this.committer = committer;
    this.claim = CLAIM.formatted(dialect.skipLocked());
  }

  /** Connects, and creates the schema if there is none. */
  public static Store open(Database database, JournalSettings settings, Environment environment)
      throws SQLException {
    Dialect dialect;
    try (Connection connection = database.connect()) {
      dialect = Dialect.of(connection);
    }
    Connections writer = new Connections(database, dialect, 1, settings.timeout(), environment);
    writer.use(Environment.Access.WRITE, connection -> Schema.establish(connection, dialect));
    return new Store(
        new Connections(database, dialect, settings.readers(), settings.timeout(), environment),
        new Committer(writer, dialect, settings.timeout(), environment),
        dialect,
        environment);
  }

  public Environment environment() {
    return environment;
  }

  /** Stores the append in the next shared commit. */
  public Outcome append(Append append) {
    return committer.commit(append);
  }

  public Start start(StreamId stream) throws SQLException {
    List<Start> found = query(START, Store::startOf, stream.type(), stream.id());
    return found.isEmpty() ? new Start(Head.EMPTY, null) : found.getFirst();
  }

  /** One stream's events with numbers above {@code after}, up to and including {@code last}. */
  public List<EventRow> events(StreamId stream, long after, long last) throws SQLException {
    return query(OF_STREAM, Store::eventOf, stream.type(), stream.id(), after, last);
  }

  /** The first events of a type above that offset. None will ever appear before or among them. */
  public List<EventRow> eventsAfter(String type, long offset, int limit) throws SQLException {
    return query(OF_TYPE, Store::eventOf, type, offset, limit);
  }

  /** When the earliest reminder of a type is due. */
  public OptionalLong nextDueMillis(String type) throws SQLException {
    return query(NEXT_DUE, row -> row.getLong(1), type).stream().mapToLong(due -> due).findAny();
  }

  /** Takes reminders that are due, and moves each to its next time so that no other node does. */
  public List<Due> claimDue(String type, long nowMillis, int limit) throws SQLException {
    Sql.Row<Due> due = row -> new Due(row.getString(1), row.getString(2));
    return query(claim, due, type, nowMillis, limit, nowMillis);
  }

  private <T> List<T> query(String sql, Sql.Row<T> row, Object... parameters) throws SQLException {
    return readers.use(
        Environment.Access.READ, connection -> Sql.query(connection, sql, row, parameters));
  }

  private static Start startOf(ResultSet row) throws SQLException {
    String state = row.getString(5);
    return new Start(
        new Head(row.getLong(1), row.getLong(2)),
        state == null ? null : new Snapshot(row.getLong(3), row.getInt(4), state));
  }

  private static EventRow eventOf(ResultSet row) throws SQLException {
    return new EventRow(
        new StreamId(row.getString(1), row.getString(2)),
        row.getLong(3),
        row.getLong(4),
        row.getLong(5),
        new Payload(row.getString(6), row.getString(7)));
  }

  @Override
  public void close() {
    readers.close();
    committer.close();
    environment.close();
  }
}
