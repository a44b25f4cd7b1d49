package dev.orrery.drills.compat;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/** An empty database: a SQLite file, or a schema in the server of ORRERY_TEST_POSTGRES. */
record Database(String url, String schema) implements AutoCloseable {
  private static final String POSTGRES = System.getenv().getOrDefault("ORRERY_TEST_POSTGRES", "");

  static Database sqlite(Path folder) {
    return new Database("jdbc:sqlite:" + folder.resolve("journal.db").toUri(), "");
  }

  static Database postgres() throws SQLException {
    assumeFalse(POSTGRES.isEmpty(), "It needs ORRERY_TEST_POSTGRES; see .ci/postgres");
    String schema = "compat_" + UUID.randomUUID().toString().replace("-", "");
    String separator = POSTGRES.contains("?") ? "&" : "?";
    Database database = new Database(POSTGRES + separator + "currentSchema=" + schema, schema);
    database.update("CREATE SCHEMA " + schema);
    return database;
  }

  static Database postgresOrElseSqlite(Path folder) throws SQLException {
    return POSTGRES.isEmpty() ? sqlite(folder) : postgres();
  }

  /** Returns the number of rows that it changed. */
  int update(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    if (!schema.isEmpty()) {
      update("DROP SCHEMA " + schema + " CASCADE");
    }
  }
}
