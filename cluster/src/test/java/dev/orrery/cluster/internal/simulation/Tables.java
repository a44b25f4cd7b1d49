package dev.orrery.cluster.internal.simulation;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A scenario's own way to the simulated database. */
final class Tables {
  private Tables() {}

  /** Runs a statement, and gives the number that it selects, or 0. */
  static long sql(Simulation simulation, String sql) {
    try (Connection connection = simulation.database().source().getConnection();
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return 0;
      }
      ResultSet row = statement.getResultSet();
      row.next();
      return row.getLong(1);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
