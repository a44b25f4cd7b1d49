package dev.orrery.benchmarks.measure;

import java.util.Optional;

/** The server for {@link Workload#DURABLE_POSTGRES}: the same that the tests use. */
public final class Postgres {
  /** How to get one. */
  public static final String MISSING =
      "durable_postgres needs a JDBC URL: export ORRERY_TEST_POSTGRES=$(.ci/postgres start)";

  private Postgres() {}

  /** Its JDBC URL, if the environment has one. */
  public static Optional<String> url() {
    return Optional.ofNullable(System.getenv("ORRERY_TEST_POSTGRES")).filter(url -> !url.isBlank());
  }
}
