package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** PostgreSQL. */
final class Postgres implements Dialect {
  /** "orrery" in ASCII. */
  private static final long SCHEMA_LOCK = 0x6f7272657279L;

  /*
   * A whole batch is one auto-committed statement. Its locks are therefore held only while the
   * server works, never while it waits for us, so a frozen or cut-off node blocks nobody.
   *
   * `won` reads `base` before it writes, so the journal's row is always locked first and batches
   * cannot deadlock. The lock is released after the commit is visible, which orders the offsets.
   * The upsert's WHERE is the fence, and sees the newest row even if that was committed while this
   * statement waited. The sub-select keeps a stream that is gone from resuming in its middle.
   */
  private static final String APPEND =
      """
      WITH base AS (
        UPDATE orrery_journal SET last_offset = last_offset + ? RETURNING last_offset - ? AS start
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
        RETURNING type, id
      ), events AS (
        INSERT INTO orrery_events (type, id, sequence, journal_offset, stored_at, name, payload)
        SELECT type, id, sequence, start + place, stored_at, name, payload
        FROM base, unnest(?::text[], ?::text[], ?::int8[], ?::int8[], ?::text[], ?::text[])
          WITH ORDINALITY AS e (type, id, sequence, stored_at, name, payload, place)
        WHERE ((type, id) IN (TABLE won)) IS TRUE
      ), snapshots AS (
        INSERT INTO orrery_snapshots (type, id, sequence, version, payload)
        SELECT * FROM unnest(?::text[], ?::text[], ?::int8[], ?::int8[], ?::text[])
          AS n (type, id, sequence, version, payload)
        WHERE (type, id) IN (TABLE won)
        ON CONFLICT (type, id) DO UPDATE
          SET sequence = excluded.sequence, version = excluded.version, payload = excluded.payload
      ), reminders AS (
        INSERT INTO orrery_reminders (type, id, name, due_at, period_ms)
        SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::int8[], ?::int8[])
          AS r (type, id, name, due_at, period_ms)
        WHERE (type, id) IN (TABLE won)
        ON CONFLICT (type, id, name) DO UPDATE
          SET due_at = excluded.due_at, period_ms = excluded.period_ms
      ), cancelled AS (
        DELETE FROM orrery_reminders WHERE (type, id, name) IN (
          SELECT * FROM unnest(?::text[], ?::text[], ?::text[]) AS c (type, id, name)
          WHERE (type, id) IN (TABLE won))
      )
      TABLE won""";

  @Override
  public void prepare(Connection connection, Duration timeout) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
  }

  @Override
  public String findSchema() {
    return """
    SELECT 1 FROM pg_tables
    WHERE tablename = 'orrery_journal' AND schemaname = ANY (current_schemas(false))""";
  }

  @Override
  public <T> T exclusively(Connection connection, Connections.Work<T> work) throws SQLException {
    return Sql.transaction(
        connection,
        "BEGIN ISOLATION LEVEL READ COMMITTED",
        begun -> {
          Sql.execute(begun, "SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
          return work.on(begun);
        });
  }

  @Override
  public Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException {
    Columns streams = new Columns(3);
    Columns events = new Columns(4);
    Columns snapshots = new Columns(3);
    Columns reminders = new Columns(3);
    Columns cancelled = new Columns(1);
    for (Append append : appends) {
      StreamId stream = append.stream();
      streams.add(stream, append.head().sequence(), append.head().revision(), append.commitId());
      long sequence = append.after().sequence();
      for (Payload event : append.events()) {
        events.add(stream, ++sequence, append.timeMillis(), event.name(), event.json());
      }
      Snapshot state = append.snapshot();
      if (state != null) {
        snapshots.add(stream, state.sequence(), state.version(), state.json());
      }
      for (Append.Reminder set : append.reminders()) {
        reminders.add(stream, set.name(), set.dueAtMillis(), set.periodMillis());
      }
      append.cancelled().forEach(name -> cancelled.add(stream, name));
    }
    List<Object> parameters = new ArrayList<>(List.of(events.rows(), events.rows()));
    for (Columns table : List.of(streams, events, snapshots, reminders, cancelled)) {
      table.addTo(parameters);
    }
    return Set.copyOf(
        Sql.query(
            connection,
            APPEND,
            row -> new StreamId(row.getString(1), row.getString(2)),
            parameters.toArray()));
  }

  @Override
  public String skipLocked() {
    return " FOR UPDATE SKIP LOCKED";
  }

  /** Rows that begin with a stream, kept as one array of text for each column. */
  private static final class Columns {
    private final List<List<String>> columns = new ArrayList<>();

    Columns(int afterStream) {
      for (int i = 0; i < 2 + afterStream; i++) {
        columns.add(new ArrayList<>());
      }
    }

    void add(StreamId stream, Object... values) {
      columns.get(0).add(stream.type());
      columns.get(1).add(stream.id());
      for (int i = 0; i < values.length; i++) {
        columns.get(2 + i).add(values[i].toString());
      }
    }

    long rows() {
      return columns.getFirst().size();
    }

    void addTo(List<Object> parameters) {
      columns.forEach(column -> parameters.add(column.toArray(String[]::new)));
    }
  }
}
