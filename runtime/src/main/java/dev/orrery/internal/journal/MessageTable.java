package dev.orrery.internal.journal;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The durable messages that wait. Commits add and remove them; this reads them and records
 * failures. Any thread may call these methods, and all of them block.
 *
 * <p>A message that failed has a {@code retry_at}, and until then holds up the later ones from its
 * sender to its receiver.
 */
public final class MessageTable {
  /** The {@code retry_at} of a message that waits for an operator. */
  public static final long PARKED = Long.MAX_VALUE;

  private static final int PAGE_ROWS = 128;
  private static final int SWEEP_ROWS = 1024;
  private static final int MOST_COUNTED = 1_000_000;

  private static final String COLUMNS =
      "SELECT journal_offset, type, id, from_type, from_id, stored_at, name, attempts, failure, ";
  private static final String NOT_HELD =
      """

      AND NOT EXISTS (SELECT 1 FROM orrery_messages f
        WHERE f.type = m.type AND f.id = m.id AND f.retry_at > ?
          AND f.from_type = m.from_type AND f.from_id = m.from_id)""";

  // With id = ?, PostgreSQL might walk the primary key through everybody's messages instead.
  private static final String INBOX =
      COLUMNS
          + "payload FROM orrery_messages m WHERE type = ? AND id BETWEEN ? AND ?%s"
          + " ORDER BY id, journal_offset LIMIT "
          + PAGE_ROWS;
  private static final String RECEIVERS =
      "SELECT id FROM orrery_messages m WHERE type = ? AND id > ?"
          + NOT_HELD
          + " ORDER BY id LIMIT "
          + SWEEP_ROWS;
  private static final String NEXT_RETRY =
      "SELECT coalesce(min(retry_at), %s) FROM orrery_messages WHERE type = ? AND retry_at > ?"
          .formatted(PARKED);
  private static final String FAIL =
      """
      UPDATE orrery_messages SET attempts = ?, retry_at = ?, failure = ?
      WHERE journal_offset = ? RETURNING 1""";
  private static final String IS_PARKED = " WHERE retry_at = " + PARKED;
  private static final String ONE_PARKED = IS_PARKED + " AND journal_offset = ? RETURNING type, id";
  private static final String COUNT =
      """
      SELECT (SELECT count(*) FROM (SELECT 1 FROM orrery_messages LIMIT %s) counted),
        (SELECT count(*) FROM orrery_messages%s),
        (SELECT stored_at FROM orrery_messages ORDER BY journal_offset LIMIT 1)"""
          .formatted(MOST_COUNTED, IS_PARKED);

  /** A message that waits. Its failure is empty until an attempt has failed. */
  public record Row(
      long offset,
      StreamId to,
      StreamId from,
      long storedAtMillis,
      Payload payload,
      int attempts,
      String failure) {}

  /** Some of a receiver's messages, in order, and whether there may be more. */
  public record Page(List<Row> rows, boolean more) {}

  /** Some ids that have messages, in order, and whether there may be more. */
  public record Receivers(List<String> ids, boolean more) {}

  /** How many wait, up to a million; how many of them are parked; and when the first was sent. */
  public record Backlog(long waiting, long parked, long oldestMillis) {}

  private final Connections readers;
  private final Connections updaters;
  private final Schema schema;
  private final String deliverable;
  private final String all;

  MessageTable(Connections readers, Connections updaters, Schema schema) {
    this.readers = readers;
    this.updaters = updaters;
    this.schema = schema;
    deliverable = Pages.bounded(readers.dialect(), INBOX.formatted(NOT_HELD), "journal_offset");
    all =
        Pages.bounded(
            readers.dialect(), INBOX.formatted(" AND journal_offset <> ?"), "journal_offset");
  }

  /** The first messages to a receiver that no failure holds up. */
  public Page deliverable(StreamId to, long nowMillis) throws SQLException {
    return page(
        readers.query(deliverable, MessageTable::rowOf, to.type(), to.id(), to.id(), nowMillis));
  }

  /** The first messages to a receiver, without the one at that offset. */
  public Page allBut(StreamId to, long offset) throws SQLException {
    return page(readers.query(all, MessageTable::rowOf, to.type(), to.id(), to.id(), offset));
  }

  /** The receivers of the first deliverable messages to ids after that one, in order. */
  public Receivers receivers(String type, String afterId, long nowMillis) throws SQLException {
    List<String> ids = readers.query(RECEIVERS, row -> row.getString(1), type, afterId, nowMillis);
    return new Receivers(ids.stream().distinct().toList(), ids.size() == SWEEP_ROWS);
  }

  /** When the next attempt at a failed message is due; {@link #PARKED} if none is. */
  public long nextRetryMillis(String type, long nowMillis) throws SQLException {
    return readers.query(NEXT_RETRY, row -> row.getLong(1), type, nowMillis).getFirst();
  }

  /** Counts a failed attempt. */
  public void fail(Row message, long retryAtMillis, String failure) throws SQLException {
    String text = schema.storable(failure);
    updaters.query(FAIL, row -> true, message.attempts + 1, retryAtMillis, text, message.offset);
  }

  /** The oldest parked messages, without their content. */
  public List<Row> parked(int limit) throws SQLException {
    String sql = COLUMNS + "'' FROM orrery_messages" + IS_PARKED + " ORDER BY stored_at, 1 LIMIT ?";
    return readers.query(sql, MessageTable::rowOf, limit);
  }

  /** Gives a parked message all its attempts again. Returns its receiver, if it was parked. */
  public Optional<StreamId> retry(long offset) throws SQLException {
    return unpark(
        "UPDATE orrery_messages SET attempts = 0, retry_at = NULL, failure = NULL", offset);
  }

  /** Removes a parked message. Returns its receiver, if it was parked. */
  public Optional<StreamId> discard(long offset) throws SQLException {
    return unpark("DELETE FROM orrery_messages", offset);
  }

  public Backlog backlog() throws SQLException {
    return readers
        .query(COUNT, row -> new Backlog(row.getLong(1), row.getLong(2), row.getLong(3)))
        .getFirst();
  }

  private Optional<StreamId> unpark(String change, long offset) throws SQLException {
    Sql.Row<StreamId> receiver = row -> new StreamId(row.getString(1), row.getString(2));
    return updaters.query(change + ONE_PARKED, receiver, offset).stream().findAny();
  }

  private static Page page(List<Row> rows) {
    long mostBytes = rows.stream().mapToLong(row -> 3L * row.payload.json().length()).sum();
    return new Page(rows, rows.size() == PAGE_ROWS || mostBytes >= Pages.BYTES);
  }

  private static Row rowOf(ResultSet row) throws SQLException {
    String failure = row.getString(9);
    return new Row(
        row.getLong(1),
        new StreamId(row.getString(2), row.getString(3)),
        new StreamId(row.getString(4), row.getString(5)),
        row.getLong(6),
        new Payload(row.getString(7), row.getString(10)),
        row.getInt(8),
        failure == null ? "" : failure);
  }
}
