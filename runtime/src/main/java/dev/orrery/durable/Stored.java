package dev.orrery.durable;

import dev.orrery.internal.journal.EventRow;
import java.time.Instant;

/** An event with its place in the journal. */
record Stored<E>(long offset, String id, long sequence, Instant time, E event)
    implements StoredEvent<E> {
  static <E> StoredEvent<E> of(EventRow row, EventFormat<E> format) {
    Instant time = Instant.ofEpochMilli(row.storedAtMillis());
    return new Stored<>(row.offset(), row.stream().id(), row.sequence(), time, format.decode(row));
  }
}
