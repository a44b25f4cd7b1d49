package dev.orrery.internal.journal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads events and snapshots. Any thread may call these methods, and all of them block. */
public final class EventTable {
  private static final String START =
      """
      SELECT s.sequence, s.revision, n.sequence, n.version, n.payload
      FROM orrery_streams s LEFT JOIN orrery_snapshots n ON n.type = s.type AND n.id = s.id
      WHERE s.type = ? AND s.id = ?""";
  private static final String EVENTS = "SELECT " + EventRow.COLUMNS + " FROM orrery_events ";
  private static final String OF_STREAM =
      EVENTS + "WHERE type = ? AND id = ? AND sequence >= ? ORDER BY sequence LIMIT ?";
  private static final String OF_TYPE =
      EVENTS + "WHERE type = ? AND journal_offset > ? ORDER BY journal_offset LIMIT ?";
  private static final String FEED =
      """
      SELECT * FROM (%s) events UNION ALL SELECT * FROM (
        SELECT type, id, 0, journal_offset, stored_at, '', '' FROM orrery_erasures
        WHERE type = ? AND journal_offset > ? ORDER BY journal_offset LIMIT ?) erasures
      ORDER BY journal_offset LIMIT ?"""
          .formatted(OF_TYPE);

  /** Where a recovery ends, and the snapshot that it may begin from. */
  public record Start(Head head, @Nullable Snapshot snapshot) {}

  private final Connections readers;
  private final String pageOfStream;
  private final String feed;

  EventTable(Connections readers) {
    this.readers = readers;
    this.pageOfStream = Pages.bounded(readers.dialect(), OF_STREAM, "sequence");
    this.feed = Pages.bounded(readers.dialect(), FEED, "journal_offset");
  }

  public Start start(StreamId stream) throws SQLException {
    List<Start> found = readers.query(START, EventTable::startOf, stream.type(), stream.id());
    return found.isEmpty() ? new Start(Head.EMPTY, null) : found.getFirst();
  }

  /** One stream's first events with that number or a higher one. */
  public List<EventRow> of(StreamId stream, long from, int limit) throws SQLException {
    return readers.query(OF_STREAM, EventRow::of, stream.type(), stream.id(), from, limit);
  }

  /** As {@link #of}, but fewer if they are large. */
  public List<EventRow> pageOf(StreamId stream, long from, int limit) throws SQLException {
    return readers.query(pageOfStream, EventRow::of, stream.type(), stream.id(), from, limit);
  }

  /** The first events of a type above that offset. None will ever appear before or among them. */
  public List<EventRow> after(String type, long offset, int limit) throws SQLException {
    return readers.query(OF_TYPE, EventRow::of, type, offset, limit);
  }

  /** As {@link #after}, with the erasures in their places, and fewer if they are large. */
  public List<EventRow> feed(String type, long offset, int limit) throws SQLException {
    return readers.query(feed, EventRow::of, type, offset, limit, type, offset, limit, limit);
  }

  private static Start startOf(ResultSet row) throws SQLException {
    String state = row.getString(5);
    return new Start(
        new Head(row.getLong(1), row.getLong(2)),
        state == null ? null : new Snapshot(row.getLong(3), row.getInt(4), state));
  }
}
