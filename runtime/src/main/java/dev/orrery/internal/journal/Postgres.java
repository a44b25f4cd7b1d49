package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * PostgreSQL. The journal relies on none of the server's defaults: it sets what it needs once on a
 * session that is its own, and in each transaction on one that a pool also lends to others.
 */
final class Postgres implements Dialect {
  /** "orrery" in ASCII. */
  private static final long SCHEMA_LOCK = 0x6f7272657279L;

  private static final String CANCELLED = "57014";

  /*
   * Each of our statements has its index. A plan that was made while the table of messages was
   * empty would otherwise go on scanning it as it fills with dead rows.
   */
  private static final String PLANS =
      """
      , set_config('enable_seqscan', 'off', %1$b), set_config('jit', 'off', %1$b),
        set_config('plan_cache_mode', 'force_generic_plan', %1$b)""";

  /*
   * A client that is cut off between a statement and its Sync keeps its locks, and before
   * PostgreSQL 17 no timeout of the server covers that state. So whoever it holds up ends it.
   */
  private static final String END_STALLED =
      """
      SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE state = 'active' AND wait_event = 'ClientRead' AND usename = session_user
        AND datname = current_database() AND xact_start < now() - ? * interval '1 ms'
        AND pid IN (SELECT pid FROM pg_locks WHERE granted AND mode = 'RowExclusiveLock'
          AND relation = 'orrery_journal'::regclass)""";

  private final Duration timeout;
  private final boolean ownSession;
  private final String begin;
  private final String beginOwnStatement;

  Postgres(Duration timeout, boolean ownSession) {
    this.timeout = timeout;
    this.ownSession = ownSession;
    this.begin = "BEGIN ISOLATION LEVEL READ COMMITTED; " + safeguards(true);
    this.beginOwnStatement = begin + PLANS.formatted(true) + "; ";
  }

  /**
   * The server gives up before we do, so that nothing we abandoned goes on waiting for a lock, or
   * lands long afterwards.
   */
  private String safeguards(boolean local) {
    return String.format(
        Locale.ROOT,
        """
        SELECT set_config('statement_timeout', '%1$d', %2$b),
          set_config('idle_in_transaction_session_timeout', '%1$d', %2$b),
          CASE current_setting('synchronous_commit')
            WHEN 'off' THEN set_config('synchronous_commit', 'on', %2$b) END""",
        Math.max(1, timeout.toMillis() * 4 / 5),
        local);
  }

  @Override
  public void prepare(Connection connection) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
    if (ownSession) {
      Sql.execute(
          connection,
          safeguards(false)
              + PLANS.formatted(false)
              + ", set_config('default_transaction_isolation', 'read committed', false)");
    }
  }

  @Override
  public <T> List<T> query(Connection connection, String sql, Sql.Row<T> row, Object... parameters)
      throws SQLException {
    if (ownSession) {
      return Sql.query(connection, sql, row, parameters);
    }
    // The driver sends all four at once, so no lock is held over a round trip.
    try (PreparedStatement statement =
        connection.prepareStatement(beginOwnStatement + sql + "; COMMIT")) {
      Sql.bind(statement, parameters).execute();
      statement.getMoreResults();
      statement.getMoreResults();
      try (ResultSet rows = statement.getResultSet()) {
        return Sql.all(rows, row);
      }
    } catch (SQLException e) {
      Sql.rollBack(connection, e);
      throw e;
    }
  }

  @Override
  public <T> T transaction(Connection connection, boolean writes, Sql.Work<T> work)
      throws SQLException {
    return Sql.transaction(connection, begin, work);
  }

  @Override
  public <T> T exclusively(Connection connection, Sql.Work<T> work) throws SQLException {
    return transaction(
        connection,
        true,
        begun -> {
          Sql.execute(begun, "SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
          // New tables go beside the old, which need not be in the first schema of the path.
          Sql.execute(
              begun,
              """
              SELECT set_config('search_path', relnamespace::regnamespace::text, true)
              FROM pg_class WHERE oid = to_regclass('orrery_journal')""");
          return work.on(begun);
        });
  }

  @Override
  public Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException {
    PostgresBatch batch = new PostgresBatch(appends);
    try {
      Sql.Row<StreamId> stream = row -> new StreamId(row.getString(1), row.getString(2));
      return new HashSet<>(query(connection, batch.sql(), stream, batch.parameters()));
    } catch (SQLException e) {
      String state = Objects.requireNonNullElse(e.getSQLState(), "08");
      if (isOfClass(state, "08", "57P", "58", "XX", "40003") || connection.isClosed()) {
        throw e;
      }
      if (state.equals(CANCELLED)) {
        endStalledWriter(connection, e);
      }
      // Not if it lacked time, a lock, resources, a primary or a prepared statement.
      throw new Rejected(e, !isOfClass(state, "57", "55", "53", "25", "26"));
    }
  }

  private static boolean isOfClass(String state, String... prefixes) {
    return Stream.of(prefixes).anyMatch(state::startsWith);
  }

  private void endStalledWriter(Connection connection, SQLException timedOut) {
    try {
      query(connection, END_STALLED, row -> true, timeout.toMillis() / 2);
    } catch (SQLException alsoFailed) {
      timedOut.addSuppressed(alsoFailed);
    }
  }

  @Override
  public String findTable() {
    return "SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = ANY (current_schemas(false))";
  }

  @Override
  public List<String> narrowEncoding(Connection connection) throws SQLException {
    // SQL_ASCII converts nothing, so it gives back the UTF-8 that it was given.
    return query(
        connection,
        "SELECT e FROM current_setting('server_encoding') e WHERE e NOT IN ('UTF8', 'SQL_ASCII')",
        row -> row.getString(1));
  }

  @Override
  public boolean isForbidden(SQLException failure) {
    return "42501".equals(failure.getSQLState()) || "25006".equals(failure.getSQLState());
  }

  @Override
  public String skipLocked() {
    return " FOR UPDATE SKIP LOCKED";
  }

  @Override
  public String payloadSize() {
    return "octet_length(payload)";
  }
}
