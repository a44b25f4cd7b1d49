package dev.orrery.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An empty, real database: a SQLite file, or a schema of its own in PostgreSQL. */
record TestDatabase(String url, List<String> cleanUp) implements AutoCloseable {
  private static final String POSTGRES = System.getenv().getOrDefault("ORRERY_TEST_POSTGRES", "");
  private static final String SKIPPED =
      "The PostgreSQL tests are SKIPPED. To run them: export ORRERY_TEST_POSTGRES=$(.ci/postgres start)";

  static {
    if (POSTGRES.isEmpty()) {
      // Past System.err, which the build redirects to a file.
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println(SKIPPED);
    }
  }

  static TestDatabase sqlite(Path folder) {
    return new TestDatabase("jdbc:sqlite:" + folder.resolve("journal.db"), List.of());
  }

  static TestDatabase postgres() throws SQLException {
    if (POSTGRES.isEmpty()) {
      abort(SKIPPED);
    }
    String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
    String url = POSTGRES + (POSTGRES.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    var database = new TestDatabase(url, List.of("DROP SCHEMA " + schema + " CASCADE"));
    database.execute("CREATE SCHEMA " + schema);
    return database;
  }

  Config config(String... durableSettings) {
    return ConfigFactory.parseString(String.join("\n", durableSettings))
        .withFallback(ConfigFactory.parseMap(Map.of("url", url, "timeout", "60s")))
        .atPath("orrery.durable");
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }

  /** The first column of each row, as text. */
  List<String> column(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  @Override
  public void close() throws SQLException {
    for (String sql : cleanUp) {
      execute(sql);
    }
  }
}
