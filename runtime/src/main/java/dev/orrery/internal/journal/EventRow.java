package dev.orrery.internal.journal;

import java.sql.ResultSet;
import java.sql.SQLException;

/** An event that was read back, or in a projection's feed the notice of an erasure. */
public record EventRow(
    StreamId stream, long sequence, long offset, long storedAtMillis, Payload payload) {
  static final String COLUMNS = "type, id, sequence, journal_offset, stored_at, name, payload";

  static EventRow of(ResultSet row) throws SQLException {
    return new EventRow(
        new StreamId(row.getString(1), row.getString(2)),
        row.getLong(3),
        row.getLong(4),
        row.getLong(5),
        new Payload(row.getString(6), row.getString(7)));
  }

  public boolean isErasure() {
    return sequence == 0;
  }
}
