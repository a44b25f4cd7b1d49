package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What differs between the databases. Implementations hold no state. */
sealed interface Dialect permits Postgres, Sqlite {
  static Dialect of(Connection connection) throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    return switch (product) {
      case "PostgreSQL" -> new Postgres();
      case "SQLite" -> new Sqlite();
      default ->
          throw new IncompatibleDatabase("it runs on SQLite and PostgreSQL, not on " + product);
    };
  }

  /** Readies a connection that was just opened or borrowed. */
  void prepare(Connection connection, Duration timeout) throws SQLException;

  /** A query that has a row if the schema exists. */
  String findSchema();

  /** Runs the work as one transaction, while nobody else may create the schema. */
  <T> T exclusively(Connection connection, Connections.Work<T> work) throws SQLException;

  /**
   * Stores, in one transaction, each append whose stream still ends where it says. Transactions
   * take their offsets under a lock that lasts until they commit, so offsets become visible in
   * order.
   *
   * @param appends at most one for each stream
   * @return the streams whose appends were stored
   */
  Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException;

  /** What ends a query so that it takes only rows that no other transaction has locked. */
  String skipLocked();
}
