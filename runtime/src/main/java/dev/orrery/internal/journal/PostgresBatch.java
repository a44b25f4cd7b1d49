package dev.orrery.internal.journal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A batch of appends as one statement, which names only the tables that it changes. Its locks are
 * held only while the server works, not over a round trip, so a frozen node blocks nobody.
 *
 * <p>{@code won} reads {@code base} before it writes, so the journal's row is always locked first
 * and batches cannot deadlock. The lock is released after the commit is visible, which orders the
 * offsets. The upsert's WHERE is the fence, and sees the newest row even if that was committed
 * while this statement waited. The sub-select keeps a stream that is gone from resuming in its
 * middle.
 */
final class PostgresBatch {
  /** Each takes one array for each of its columns, of which the first two are a stream. */
  private enum Part {
    STREAMS(
        """
        WITH base AS (
          UPDATE orrery_journal SET last_offset = last_offset + ? WHERE version = 1
          RETURNING last_offset - ? AS start
        ), won AS (
          INSERT INTO orrery_streams AS s (type, id, sequence, revision, commit_id)
          SELECT a.* FROM base, unnest(?::text[], ?::text[], ?::int8[], ?::int8[], ?::int8[])
            AS a (type, id, sequence, revision, commit_id)
          WHERE a.revision = 1
            OR (SELECT true FROM orrery_streams o WHERE o.type = a.type AND o.id = a.id)
          ON CONFLICT (type, id) DO UPDATE
            SET sequence = excluded.sequence, revision = excluded.revision,
              commit_id = excluded.commit_id
            WHERE s.revision = excluded.revision - 1
          RETURNING type, id)"""),
    EVENTS(
        """
        , events AS (
          INSERT INTO orrery_events (type, id, sequence, journal_offset, stored_at, name, payload)
          SELECT type, id, sequence, start + place, stored_at, name, payload FROM base,
            unnest(?::text[], ?::text[], ?::int8[], ?::int8[], ?::int8[], ?::text[], ?::text[])
            AS e (type, id, sequence, place, stored_at, name, payload) WHERE $WON)"""),
    SNAPSHOTS(
        """
        , snapshots AS (
          INSERT INTO orrery_snapshots (type, id, sequence, version, payload)
          SELECT * FROM unnest(?::text[], ?::text[], ?::int8[], ?::int8[], ?::text[])
            AS n (type, id, sequence, version, payload) WHERE $WON
          ON CONFLICT (type, id) DO UPDATE
            SET sequence = excluded.sequence, version = excluded.version,
              payload = excluded.payload)"""),
    REMINDERS(
        """
        , reminders AS (
          INSERT INTO orrery_reminders (type, id, name, due_at, period_ms)
          SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[])
            AS r (type, id, name, due_at, period_ms) WHERE $WON
          ON CONFLICT (type, id, name) DO UPDATE
            SET due_at = excluded.due_at, period_ms = excluded.period_ms)"""),
    CANCELLED(
        """
        , cancelled AS (
          DELETE FROM orrery_reminders WHERE (type, id, name) IN (
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[]) AS c (type, id, name)
            WHERE $WON))"""),
    SENT(
        """
        , sent AS (
          INSERT INTO orrery_messages
            (from_type, from_id, type, id, journal_offset, stored_at, name, payload)
          SELECT type, id, to_type, to_id, start + place, stored_at, name, payload FROM base,
            unnest(?::text[], ?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::text[],
              ?::text[]) AS m (type, id, to_type, to_id, place, stored_at, name, payload)
          WHERE $WON)"""),
    RECEIVED(
        """
        , received AS (
          DELETE FROM orrery_messages WHERE journal_offset = ANY (ARRAY(
            SELECT journal_offset FROM unnest(?::text[], ?::text[], ?::int8[])
              AS m (type, id, journal_offset) WHERE $WON)))"""),
    ERASURES(
        """
        , erased AS (
          INSERT INTO orrery_erasures (type, id, journal_offset, stored_at)
          SELECT type, id, start + place, stored_at
          FROM base, unnest(?::text[], ?::text[], ?::int8[], ?::int8[])
            AS e (type, id, place, stored_at) WHERE $WON
          RETURNING type, id
        ), erased_events AS (DELETE FROM orrery_events WHERE $ERASED
        ), erased_snapshots AS (DELETE FROM orrery_snapshots WHERE $ERASED
        ), erased_reminders AS (DELETE FROM orrery_reminders WHERE $ERASED)""");

    private final String sql;

    Part(String sql) {
      // IS TRUE makes it a look-up in a hash table, where a join might be a nested loop.
      // The arrays make the planner use the primary key, whatever it believes of the table's size.
      this.sql =
          sql.replace("$WON", "((type, id) IN (TABLE won)) IS TRUE")
              .replace(
                  "$ERASED",
                  """
       type = ANY (ARRAY(SELECT type FROM erased)) AND id = ANY (ARRAY(SELECT id FROM erased))
       AND ((type, id) IN (TABLE erased)) IS TRUE""");
    }
  }

  /** One text for each set of parts, since the driver finds its prepared statement by the text. */
  private static final Map<Set<Part>, String> STATEMENTS = new ConcurrentHashMap<>();

  private final Map<Part, List<Object[]>> rows = new EnumMap<>(Part.class);
  private long offsets;

  PostgresBatch(List<Append> appends) {
    appends.forEach(this::add);
  }

  private void add(Append append) {
    String type = append.stream().type();
    String id = append.stream().id();
    long time = append.timeMillis();
    add(Part.STREAMS, type, id, append.sequence(), append.head().revision(), append.commitId());
    long sequence = append.after().sequence();
    for (Payload event : append.events()) {
      add(Part.EVENTS, type, id, ++sequence, ++offsets, time, event.name(), event.json());
    }
    Snapshot state = append.snapshot();
    if (state != null) {
      add(Part.SNAPSHOTS, type, id, state.sequence(), (long) state.version(), state.json());
    }
    for (Append.Reminder set : append.reminders()) {
      add(Part.REMINDERS, type, id, set.name(), set.dueAtMillis(), set.periodMillis());
    }
    append.cancelled().forEach(name -> add(Part.CANCELLED, type, id, name));
    for (Append.Message message : append.sent()) {
      StreamId to = message.to();
      Payload body = message.payload();
      add(Part.SENT, type, id, to.type(), to.id(), ++offsets, time, body.name(), body.json());
    }
    append.received().forEach(offset -> add(Part.RECEIVED, type, id, offset));
    if (append.erases()) {
      add(Part.ERASURES, type, id, ++offsets, time);
    }
  }

  private void add(Part part, Object... row) {
    rows.computeIfAbsent(part, unused -> new ArrayList<>()).add(row);
  }

  /** It gives the streams that were stored. */
  String sql() {
    return STATEMENTS.computeIfAbsent(
        EnumSet.copyOf(rows.keySet()),
        parts -> String.join("", parts.stream().map(part -> part.sql).toList()) + " TABLE won");
  }

  Object[] parameters() {
    List<Object> parameters = new ArrayList<>(List.of(offsets, offsets));
    for (List<Object[]> table : rows.values()) {
      for (int column = 0; column < table.getFirst().length; column++) {
        parameters.add(column(table, column));
      }
    }
    return parameters.toArray();
  }

  private static Object column(List<Object[]> table, int column) {
    if (table.getFirst()[column] instanceof Long) {
      long[] numbers = new long[table.size()];
      Arrays.setAll(numbers, row -> (Long) table.get(row)[column]);
      return numbers;
    }
    String[] texts = new String[table.size()];
    Arrays.setAll(texts, row -> (String) table.get(row)[column]);
    return texts;
  }
}
