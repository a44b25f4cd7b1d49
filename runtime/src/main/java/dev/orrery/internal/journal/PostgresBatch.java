package dev.orrery.internal.journal;

import static java.util.stream.Collectors.joining;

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
 * <p>Nothing is written before {@code base} is read, so the journal's row is always locked first
 * and batches cannot deadlock. The lock is released after the commit is visible, which orders the
 * offsets. The first two parts are the fence: under read committed, each sees the stream's newest
 * row even if that was committed while this statement waited.
 */
final class PostgresBatch {
  private static final String BASE =
      """
      WITH base AS (
        UPDATE orrery_journal SET last_offset = last_offset + ? WHERE version = 1
        RETURNING last_offset - ? AS start)""";

  /** Each reads $ROWS, whose first two columns are a stream. */
  private enum Part {
    STARTED(
        "text text int8 int8 int8",
        """
        , started AS (
          INSERT INTO orrery_streams (type, id, sequence, revision, commit_id)
          SELECT a.* FROM base, $ROWS AS a (type, id, sequence, revision, commit_id)
          ON CONFLICT DO NOTHING RETURNING type, id)"""),
    // With s.type = a.type, a plan that was made while the table was small might read all of it.
    ADVANCED(
        "text text int8 int8 int8",
        """
        , advanced AS (
          UPDATE orrery_streams s
          SET sequence = a.sequence, revision = a.revision, commit_id = a.commit_id
          FROM base, $ROWS AS a (type, id, sequence, revision, commit_id)
          WHERE s.type = ANY (ARRAY[a.type]) AND s.id = a.id AND s.revision = a.revision - 1
          RETURNING s.type, s.id)"""),
    EVENTS(
        "text text int8 int8 int8 text text",
        """
        , events AS (
          INSERT INTO orrery_events (type, id, sequence, journal_offset, stored_at, name, payload)
          SELECT type, id, sequence, start + place, stored_at, name, payload
          FROM base, $ROWS AS e (type, id, sequence, place, stored_at, name, payload)
          WHERE $WON)"""),
    SNAPSHOTS(
        "text text int8 int8 text",
        """
        , snapshots AS (
          INSERT INTO orrery_snapshots (type, id, sequence, version, payload)
          SELECT * FROM $ROWS AS n (type, id, sequence, version, payload) WHERE $WON
          ON CONFLICT (type, id) DO UPDATE
            SET sequence = excluded.sequence, version = excluded.version,
              payload = excluded.payload)"""),
    REMINDERS(
        "text text text int8 int8",
        """
        , reminders AS (
          INSERT INTO orrery_reminders (type, id, name, due_at, period_ms)
          SELECT * FROM $ROWS AS r (type, id, name, due_at, period_ms) WHERE $WON
          ON CONFLICT (type, id, name) DO UPDATE
            SET due_at = excluded.due_at, period_ms = excluded.period_ms)"""),
    CANCELLED(
        "text text text",
        """
        , cancelled AS (
          DELETE FROM orrery_reminders WHERE (type, id, name) IN (
            SELECT * FROM $ROWS AS c (type, id, name) WHERE $WON))"""),
    SENT(
        "text text text text int8 int8 text text",
        """
        , sent AS (
          INSERT INTO orrery_messages
            (from_type, from_id, type, id, journal_offset, stored_at, name, payload)
          SELECT type, id, to_type, to_id, start + place, stored_at, name, payload
          FROM base, $ROWS AS m (type, id, to_type, to_id, place, stored_at, name, payload)
          WHERE $WON)"""),
    RECEIVED(
        "text text int8",
        """
        , received AS (
          DELETE FROM orrery_messages WHERE journal_offset = ANY (ARRAY(
            SELECT journal_offset FROM $ROWS AS m (type, id, journal_offset) WHERE $WON)))"""),
    // Without ORDER BY, a plan made before ANALYZE would read the whole type by its offsets.
    ERASURES(
        "text text int8 int8",
        """
        , erased AS (
          INSERT INTO orrery_erasures (type, id, journal_offset, stored_at)
          SELECT type, id, start + place, stored_at
          FROM base, $ROWS AS e (type, id, place, stored_at) WHERE $WON
          RETURNING type, id
        ), erased_events AS (
          DELETE FROM orrery_events WHERE ctid = ANY (ARRAY(
            SELECT own.ctid FROM erased, LATERAL (
              SELECT ctid FROM orrery_events WHERE type = erased.type AND id = erased.id
              ORDER BY sequence) own))
        ), erased_snapshots AS (DELETE FROM orrery_snapshots WHERE $ERASED
        ), erased_reminders AS (DELETE FROM orrery_reminders WHERE $ERASED)""");

    // The arrays make the planner use the primary key, whatever it believes of the table's size.
    private static final String ERASED =
        """
        type = ANY (ARRAY(SELECT type FROM erased)) AND id = ANY (ARRAY(SELECT id FROM erased))
        AND ((type, id) IN (TABLE erased)) IS TRUE""";

    private final String lone;
    private final String batched;

    Part(String types, String template) {
      String sql = template.replace("$ERASED", ERASED);
      lone =
          sql.replace("$ROWS", "(VALUES (?::" + types.replace(" ", ", ?::") + "))")
              .replace("$WON", "EXISTS (TABLE won)");
      // IS TRUE makes it a look-up in a hash table, where a join might be a nested loop.
      batched =
          sql.replace("$ROWS", "unnest(?::" + types.replace(" ", "[], ?::") + "[])")
              .replace("$WON", "((type, id) IN (TABLE won)) IS TRUE");
    }
  }

  /**
   * What a statement's text depends on.
   *
   * @param lone whether it is one append with one row for each part. That takes plain values, as
   *     the server spends longer on setting up arrays than on writing one row
   */
  private record Shape(Set<Part> parts, boolean lone) {
    String sql() {
      String won =
          parts.stream()
              .filter(Shape::isFence)
              .map(part -> part == Part.STARTED ? "TABLE started" : "TABLE advanced")
              .collect(joining(" UNION ALL ", ", won AS NOT MATERIALIZED (", ")"));
      return BASE + text(true) + won + text(false) + " TABLE won";
    }

    private String text(boolean ofFence) {
      return parts.stream()
          .filter(part -> isFence(part) == ofFence)
          .map(part -> lone ? part.lone : part.batched)
          .collect(joining());
    }

    private static boolean isFence(Part part) {
      return part == Part.STARTED || part == Part.ADVANCED;
    }
  }

  /** One text for each shape, since the driver finds its prepared statement by the text. */
  private static final Map<Shape, String> STATEMENTS = new ConcurrentHashMap<>();

  private final Map<Part, List<Object[]>> rows = new EnumMap<>(Part.class);
  private final boolean lone;
  private long offsets;

  PostgresBatch(List<Append> appends) {
    appends.forEach(this::add);
    lone = appends.size() == 1 && rows.values().stream().allMatch(table -> table.size() == 1);
  }

  private void add(Append append) {
    String type = append.stream().type();
    String id = append.stream().id();
    long time = append.timeMillis();
    Part fence = append.after().equals(Head.EMPTY) ? Part.STARTED : Part.ADVANCED;
    add(fence, type, id, append.sequence(), append.head().revision(), append.commitId());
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
    return STATEMENTS.computeIfAbsent(new Shape(EnumSet.copyOf(rows.keySet()), lone), Shape::sql);
  }

  Object[] parameters() {
    List<Object> parameters = new ArrayList<>(List.of(offsets, offsets));
    for (List<Object[]> table : rows.values()) {
      Object[] first = table.getFirst();
      for (int column = 0; column < first.length; column++) {
        parameters.add(lone ? first[column] : column(table, column));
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
