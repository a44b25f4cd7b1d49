package dev.orrery.benchmarks.measure;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Optional;

/** The server for the workloads that need one: the same that the tests use. */
public final class Postgres {
  /** How to get one. */
  public static final String MISSING =
      "the workloads on PostgreSQL need a JDBC URL: export ORRERY_TEST_POSTGRES=$(.ci/postgres start)";

  private Postgres() {}

  /** What is done on a database. */
  public interface Work {
    /** Takes the JDBC URL. */
    void on(String url) throws Exception;
  }

  /** Runs the work in a schema of its own, which it then drops. */
  public static void inOwnSchema(Work work) throws Exception {
    String url = url().orElseThrow();
    String schema = "orrery_benchmark_" + Long.toUnsignedString(System.nanoTime());
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
      try {
        work.on(url + (url.contains("?") ? '&' : '?') + "currentSchema=" + schema);
      } finally {
        statement.execute("DROP SCHEMA " + schema + " CASCADE");
      }
    }
  }

  /** Its JDBC URL, if the environment has one. */
  public static Optional<String> url() {
    return Optional.ofNullable(System.getenv("ORRERY_TEST_POSTGRES")).filter(url -> !url.isBlank());
  }
}
