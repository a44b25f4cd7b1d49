package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where each projection stands. Every change to a row raises its revision, and a projection's own
 * changes hold only on the revision that it read, so neither a second instance nor an operator can
 * make it count an event twice. Any thread may call these methods, and all of them block.
 */
public final class ProjectionTable {
  private static final int MOST_COUNTED = 1_000_000;

  private static final String COLUMNS =
      "name, type, journal_offset, revision, paused, can_reset, must_reset, failed_offset, failure";
  private static final String SELECT = "SELECT " + COLUMNS + " FROM orrery_projections";
  private static final String REGISTER =
      """
      INSERT INTO orrery_projections (%1$s) VALUES (?, ?, 0, 0, FALSE, ?, TRUE, NULL, NULL)
      ON CONFLICT (name) DO UPDATE SET can_reset = excluded.can_reset RETURNING %1$s"""
          .formatted(COLUMNS);
  private static final String UPDATE = "UPDATE orrery_projections SET revision = revision + 1, ";
  private static final String FENCE = " WHERE name = ? AND revision = ? RETURNING 1";
  private static final String NO_FAILURE = "failed_offset = NULL, failure = NULL";
  private static final String ADVANCE =
      UPDATE + "journal_offset = ?, must_reset = FALSE, " + NO_FAILURE + FENCE;
  private static final String FAIL = UPDATE + "failed_offset = ?, failure = ?" + FENCE;
  private static final String LAG =
      """
      SELECT count(*), min(stored_at) FROM (
        SELECT * FROM (SELECT stored_at FROM orrery_events WHERE type = ? AND journal_offset > ?
          ORDER BY journal_offset LIMIT %1$s) events
        UNION ALL SELECT * FROM (SELECT stored_at FROM orrery_erasures
          WHERE type = ? AND journal_offset > ? LIMIT %1$s) erasures) behind"""
          .formatted(MOST_COUNTED);

  /** What an operator can do to a projection. */
  public enum Action {
    PAUSE("paused = TRUE", ""),
    RESUME("paused = FALSE", ""),
    REBUILD(
        "journal_offset = 0, must_reset = TRUE, " + NO_FAILURE,
        " AND (can_reset OR paused) AND type NOT IN (SELECT type FROM orrery_ageing)"),
    SKIP("journal_offset = failed_offset, " + NO_FAILURE, " AND failed_offset > 0");

    private final String sql;

    Action(String change, String condition) {
      sql = UPDATE + change + " WHERE name = ?" + condition + " RETURNING " + COLUMNS;
    }
  }

  /**
   * A projection's row.
   *
   * @param failedOffset of the event that it fails on; 0 if it fails on none
   */
  public record Row(
      String name,
      String type,
      long offset,
      long revision,
      boolean paused,
      boolean canReset,
      boolean mustReset,
      long failedOffset,
      @Nullable String failure) {}

  /** How many events and erasures wait, up to a million of each, and when the first was stored. */
  public record Lag(long events, long oldestMillis) {
    public long millisAt(long nowMillis) {
      return events == 0 ? 0 : Math.max(0, nowMillis - oldestMillis);
    }
  }

  /** Rolls back a batch whose row has changed. */
  private static final class Overtaken extends SQLException {
    private static final long serialVersionUID = 1;
  }

  private final Connections readers;
  private final Connections updaters;
  private final Connections readModels;
  private final Schema schema;

  ProjectionTable(
      Connections readers, Connections updaters, Connections readModels, Schema schema) {
    this.readers = readers;
    this.updaters = updaters;
    this.readModels = readModels;
    this.schema = schema;
  }

  /** The row of that name, which is added if there is none. It may be of another type. */
  public Row register(String name, String type, boolean canReset) throws SQLException {
    return updaters.query(REGISTER, ProjectionTable::rowOf, name, type, canReset).getFirst();
  }

  public Optional<Row> find(String name) throws SQLException {
    return readers.query(SELECT + " WHERE name = ?", ProjectionTable::rowOf, name).stream()
        .findAny();
  }

  public List<Row> all() throws SQLException {
    return readers.query(SELECT + " ORDER BY name", ProjectionTable::rowOf);
  }

  public Lag lag(Row of) throws SQLException {
    Sql.Row<Lag> lag = row -> new Lag(row.getLong(1), row.getLong(2));
    return readers.query(LAG, lag, of.type, of.offset, of.type, of.offset).getFirst();
  }

  /** Moves the offset, unless the row has changed. */
  public void advance(Row from, long offset) throws SQLException {
    updaters.query(ADVANCE, row -> true, offset, from.name, from.revision);
  }

  /** Commits the work together with the new offset, or neither if the row has changed. */
  public void advance(Row from, long offset, Sql.Work<?> work) throws SQLException {
    try {
      readModels.transaction(
          true,
          connection -> {
            work.on(connection);
            return fence(connection, from, offset);
          });
    } catch (Overtaken e) {
      // Whoever changed the row has decided where to go on.
    }
  }

  /** It comes last, so it also fails where the work swallowed an error that spoiled the rest. */
  private static boolean fence(Connection connection, Row from, long offset) throws SQLException {
    if (Sql.query(connection, ADVANCE, row -> true, offset, from.name, from.revision).isEmpty()) {
      throw new Overtaken();
    }
    return true;
  }

  /** Records a failure. Returns false if the row has changed. */
  public boolean fail(Row at, long failedOffset, String failure) throws SQLException {
    String text = schema.storable(failure);
    return !updaters.query(FAIL, row -> true, failedOffset, text, at.name, at.revision).isEmpty();
  }

  /**
   * Returns the row afterwards, or nothing if there is none of that name.
   *
   * @throws IllegalStateException if the action is refused, with the reason
   */
  public Optional<Row> control(String name, Action action) throws SQLException {
    Optional<Row> changed =
        updaters.query(action.sql, ProjectionTable::rowOf, name).stream().findAny();
    Optional<Row> refused = changed.isPresent() ? Optional.empty() : find(name);
    if (refused.isPresent()) {
      throw new IllegalStateException(whyNot(action, refused.get()));
    }
    return changed;
  }

  private static String whyNot(Action action, Row row) {
    if (action == Action.SKIP) {
      return "'%s' is not failing on an event, so there is none to skip".formatted(row.name);
    } else if (row.canReset || row.paused) {
      return "'%s' cannot be rebuilt, as '%s' drops its old events".formatted(row.name, row.type);
    }
    return ("'%s' has no reset method, so it would handle every event a second time. Pause it, clear"
            + " what it has made, rebuild, and resume")
        .formatted(row.name);
  }

  private static Row rowOf(ResultSet row) throws SQLException {
    return new Row(
        row.getString(1),
        row.getString(2),
        row.getLong(3),
        row.getLong(4),
        row.getBoolean(5),
        row.getBoolean(6),
        row.getBoolean(7),
        row.getLong(8),
        row.getString(9));
  }
}
