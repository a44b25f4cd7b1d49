package dev.orrery.internal.journal;

import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/** Finds the reminders that are due. Any thread may call these methods, and all of them block. */
public final class ReminderTable {
  private static final String NEXT_DUE =
      "SELECT due_at FROM orrery_reminders WHERE type = ? ORDER BY due_at LIMIT 1";
  private static final String CLAIM =
      """
      WITH due AS MATERIALIZED (
        SELECT type, id, name FROM orrery_reminders WHERE type = ? AND due_at <= ?
        ORDER BY due_at LIMIT ?%s)
      UPDATE orrery_reminders SET due_at = ? + period_ms
      WHERE (type, id, name) IN (SELECT * FROM due) RETURNING id, name""";

  /** A reminder whose time has come. */
  public record Due(String id, String name) {}

  private final Connections readers;
  private final Connections updaters;
  private final String claim;

  ReminderTable(Connections readers, Connections updaters) {
    this.readers = readers;
    this.updaters = updaters;
    this.claim = CLAIM.formatted(updaters.dialect().skipLocked());
  }

  /** When the earliest reminder of a type is due. */
  public OptionalLong nextDueMillis(String type) throws SQLException {
    return readers.query(NEXT_DUE, row -> row.getLong(1), type).stream()
        .mapToLong(due -> due)
        .findAny();
  }

  /** Takes reminders that are due, and moves each to its next time so that no other node does. */
  public List<Due> claimDue(String type, long nowMillis, int limit) throws SQLException {
    Sql.Row<Due> due = row -> new Due(row.getString(1), row.getString(2));
    return updaters.query(claim, due, type, nowMillis, limit, nowMillis);
  }
}
