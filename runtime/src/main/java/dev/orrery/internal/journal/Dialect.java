package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** What differs between the databases. Implementations are immutable. */
sealed interface Dialect permits Postgres, Sqlite {
  /** Readies a connection that was just opened or borrowed. */
  void prepare(Connection connection) throws SQLException;

  /** Runs one statement that gives rows, as a transaction of its own. */
  <T> List<T> query(Connection connection, String sql, Sql.Row<T> row, Object... parameters)
      throws SQLException;

  /** Runs the work as one transaction. */
  <T> T transaction(Connection connection, boolean writes, Sql.Work<T> work) throws SQLException;

  /** Runs the work as one transaction, while nobody else may change the schema. */
  <T> T exclusively(Connection connection, Sql.Work<T> work) throws SQLException;

  /**
   * Stores, in one transaction, each append whose stream still ends where it says. Transactions
   * take their offsets under a lock that lasts until they commit, so offsets become visible in
   * order.
   *
   * @param appends at most one for each stream
   * @return the streams whose appends were stored
   * @throws Rejected if it is certain that none was; any other failure leaves that open
   */
  Set<StreamId> append(Connection connection, List<Append> appends) throws SQLException;

  /** A query that has a row if the table that is its parameter exists. */
  String findTable();

  /** The database's encoding if that cannot hold all text, or else nothing. */
  List<String> narrowEncoding(Connection connection) throws SQLException;

  /** Whether the statement failed for lack of a right, so that trying again will not help. */
  boolean isForbidden(SQLException failure);

  /** What ends a query so that it takes only rows that no other transaction has locked. */
  String skipLocked();

  /** An expression for the size of the column {@code payload}. */
  String payloadSize();
}
