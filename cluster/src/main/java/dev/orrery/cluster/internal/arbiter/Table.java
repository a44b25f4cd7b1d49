package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTransientException;

/**
 * The SQL of the table {@code orrery_arbiter}, a stored format that docs/cluster.md describes. Each
 * statement commits by itself, so a client that freezes holds no lock on the server.
 */
enum Table {
  POSTGRES(
      "SELECT to_regclass('orrery_arbiter')",
      "pg_is_in_recovery()",
      // A crash must not take back a write, whatever the server's default.
      """
      SELECT set_config('statement_timeout', '%ds', true),
        CASE current_setting('synchronous_commit')
          WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END;
      """
          .formatted(timeoutSeconds())),
  SQLITE("SELECT max(name) FROM sqlite_master WHERE name = 'orrery_arbiter'", "false", "");

  private static final String CREATE =
      """
      CREATE TABLE IF NOT EXISTS orrery_arbiter (
        cluster TEXT PRIMARY KEY, version BIGINT NOT NULL, charter TEXT NOT NULL)""";

  private final String find;
  private final String select;
  private final String insert;
  private final String update;

  Table(String find, String isReplica, String beforeWrite) {
    this.find = find;
    this.select =
        "SELECT version, charter, %s FROM (SELECT 1) one LEFT JOIN orrery_arbiter ON cluster = ?"
            .formatted(isReplica);
    this.insert =
        beforeWrite
            + "INSERT INTO orrery_arbiter (version, charter, cluster) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
    this.update =
        beforeWrite
            + "UPDATE orrery_arbiter SET version = ?, charter = ? WHERE cluster = ? AND version = ?";
  }

  /** Readies a connection that was just opened or borrowed, and says what it leads to. */
  static Table prepare(Connection connection) throws SQLException {
    connection.setAutoCommit(true);
    String product = connection.getMetaData().getDatabaseProductName();
    switch (product) {
      case "PostgreSQL" -> {
        connection.setNetworkTimeout(Runnable::run, (int) Store.ANSWER_TIMEOUT.toMillis());
        return POSTGRES;
      }
      case "SQLite" -> {
        // With a write-ahead log, a reader that freezes holds up nobody.
        if (!first(connection, "PRAGMA journal_mode = WAL").equals("wal")) {
          throw new SQLNonTransientException("SQLite needs a file on a local disk, not :memory:");
        }
        execute(connection, "PRAGMA synchronous = FULL");
        return SQLITE;
      }
      default ->
          throw new SQLNonTransientException("it is " + product + ", not PostgreSQL or SQLite");
    }
  }

  /** Where the table exists, this needs no right to create one. */
  void establish(Connection connection) throws SQLException {
    if (first(connection, find).isEmpty()) {
      try {
        execute(connection, CREATE);
      } catch (SQLException e) {
        // PostgreSQL fails one of two that create it at once, despite IF NOT EXISTS.
        if (first(connection, find).isEmpty()) {
          throw e;
        }
      }
    }
  }

  Entry read(Connection connection, String cluster) throws SQLException {
    try (PreparedStatement statement = statement(connection, select, cluster);
        ResultSet row = statement.executeQuery()) {
      if (!row.next() || row.getBoolean(3)) {
        throw new SQLTransientException("it is a replica, and only the primary will do");
      }
      return row.getLong(1) == 0 ? Entry.NONE : new Entry(row.getLong(1), row.getString(2));
    }
  }

  /** Whether the entry followed the stored version, and so was stored. */
  boolean write(Connection connection, String cluster, Entry next) throws SQLException {
    long version = next.version();
    try (PreparedStatement statement =
        version == 1
            ? statement(connection, insert, version, next.text(), cluster)
            : statement(connection, update, version, next.text(), cluster, version - 1)) {
      if (this == SQLITE) {
        return statement.executeUpdate() == 1;
      }
      // The driver's timeout sends a cancel. A commit that waits for a synchronous replica then
      // succeeds without it, and a fail-over would lose it. The server's timeout spares commits.
      statement.setQueryTimeout(0);
      statement.execute();
      return !statement.getMoreResults() && statement.getUpdateCount() == 1;
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (PreparedStatement statement = statement(connection, sql)) {
      statement.execute();
    }
  }

  /** The first value of the query's answer, or "" for none. */
  private static String first(Connection connection, String query) throws SQLException {
    try (PreparedStatement statement = statement(connection, query);
        ResultSet row = statement.executeQuery()) {
      String value = row.next() ? row.getString(1) : null;
      return value == null ? "" : value;
    }
  }

  private static PreparedStatement statement(Connection connection, String sql, Object... values)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    statement.setQueryTimeout(timeoutSeconds());
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  /** Before the socket gives up, or sessions that wait for a lock would pile up on the server. */
  private static int timeoutSeconds() {
    return (int) Store.ANSWER_TIMEOUT.toSeconds() - 1;
  }
}
