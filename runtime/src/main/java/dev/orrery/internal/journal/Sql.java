package dev.orrery.internal.journal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs statements. */
public final class Sql {
  /** What is done with a connection. */
  public interface Work<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Reads the current row. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Sql() {}

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static int update(Connection connection, String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, parameters).executeUpdate();
    }
  }

  static <T> List<T> query(Connection connection, String sql, Row<T> row, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, parameters).executeQuery()) {
      return all(rows, row);
    }
  }

  static <T> List<T> all(ResultSet rows, Row<T> row) throws SQLException {
    List<T> found = new ArrayList<>();
    while (rows.next()) {
      found.add(row.read(rows));
    }
    return found;
  }

  static PreparedStatement bind(PreparedStatement statement, Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** Runs the work between {@code begin} and a commit, on a connection in auto-commit mode. */
  static <T> T transaction(Connection connection, String begin, Work<T> work) throws SQLException {
    try {
      execute(connection, begin);
      T result = work.on(connection);
      execute(connection, "COMMIT");
      return result;
    } catch (Throwable e) {
      rollBack(connection, e);
      throw e;
    }
  }

  static void rollBack(Connection connection, Throwable cause) {
    try {
      execute(connection, "ROLLBACK");
    } catch (SQLException alsoFailed) {
      if (!alsoFailed.equals(cause)) {
        cause.addSuppressed(alsoFailed);
      }
    }
  }
}
