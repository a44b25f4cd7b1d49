package dev.orrery.internal.journal;

import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/**
 * Drops the events that a snapshot has replaced. It follows a type's events behind the slowest
 * projection; at one that a current snapshot ends with, it deletes that id's events up to there.
 * Any number of nodes may do so at once. Any thread may call it, and it blocks.
 */
public final class Ageing {
  private static final int PAGE_EVENTS = 1000;
  private static final int DROP_EVENTS = 10_000;

  private static final String POSITION = "SELECT journal_offset FROM orrery_ageing WHERE type = ?";
  private static final String MOVE =
      """
      INSERT INTO orrery_ageing (type, journal_offset) VALUES (?, ?) ON CONFLICT (type) DO UPDATE
      SET journal_offset = excluded.journal_offset
      WHERE orrery_ageing.journal_offset < excluded.journal_offset RETURNING 1""";
  private static final String NEXT =
      """
      SELECT id, sequence, journal_offset, (SELECT version FROM orrery_snapshots s
        WHERE s.type = e.type AND s.id = e.id AND s.sequence = e.sequence)
      FROM orrery_events e WHERE type = ? AND journal_offset > ? AND journal_offset <= ?
      ORDER BY journal_offset LIMIT ?""";

  // The offset spares an id that was erased and used again meanwhile; "+ 0" keeps its index out.
  private static final String DROP =
      """
      DELETE FROM orrery_events WHERE type = ? AND id = ? AND sequence <= ?
        AND sequence < (SELECT min(sequence) + ? FROM orrery_events WHERE type = ? AND id = ?)
        AND journal_offset + 0 <= ? RETURNING 1""";

  private record Passed(String id, long sequence, long offset, boolean endsSnapshot) {}

  private final Connections readers;
  private final Connections updaters;
  private final ProjectionTable projections;

  Ageing(Connections readers, Connections updaters, ProjectionTable projections) {
    this.readers = readers;
    this.updaters = updaters;
    this.projections = projections;
  }

  /**
   * Looks at some events, and returns whether there may be more.
   *
   * @param declared projections that are waited for even if they have never run
   */
  public boolean step(String type, int snapshotVersion, Collection<String> declared)
      throws SQLException {
    List<Long> position = readers.query(POSITION, row -> row.getLong(1), type);
    if (position.isEmpty()) { // The row comes first, since it is what forbids a rebuild.
      updaters.query(MOVE, row -> true, type, 0L);
      return true;
    }
    Sql.Row<Passed> passed =
        row ->
            new Passed(
                row.getString(1),
                row.getLong(2),
                row.getLong(3),
                row.getInt(4) == snapshotVersion && !row.wasNull());
    List<Passed> page =
        readers.query(
            NEXT, passed, type, position.getFirst(), slowest(type, declared), PAGE_EVENTS);
    for (Passed event : page) {
      if (event.endsSnapshot) {
        dropUpTo(type, event);
      }
    }
    if (!page.isEmpty()) {
      updaters.query(MOVE, row -> true, type, page.getLast().offset);
    }
    return page.size() == PAGE_EVENTS;
  }

  private long slowest(String type, Collection<String> declared) throws SQLException {
    List<ProjectionTable.Row> rows =
        projections.all().stream().filter(row -> row.type().equals(type)).toList();
    boolean allBegun = rows.stream().map(ProjectionTable.Row::name).toList().containsAll(declared);
    return allBegun
        ? rows.stream().mapToLong(ProjectionTable.Row::offset).min().orElse(Long.MAX_VALUE)
        : 0;
  }

  private void dropUpTo(String type, Passed last) throws SQLException {
    Object[] parameters = {type, last.id, last.sequence, DROP_EVENTS, type, last.id, last.offset};
    int dropped;
    do {
      dropped = updaters.query(DROP, row -> true, parameters).size();
    } while (dropped == DROP_EVENTS);
  }
}
