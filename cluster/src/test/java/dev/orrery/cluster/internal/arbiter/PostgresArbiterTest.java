package dev.orrery.cluster.internal.arbiter;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresArbiterTest extends TableContract {
  private static final String POSTGRES = System.getenv().getOrDefault("ORRERY_TEST_POSTGRES", "");

  /** Names the test's schema, its sessions, and a user with no rights at first. */
  private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");

  @Override
  String url() {
    return POSTGRES + (POSTGRES.contains("?") ? "&" : "?") + "currentSchema=" + name;
  }

  @BeforeEach
  void createSchema() throws SQLException {
    assumeFalse(POSTGRES.isEmpty(), "export ORRERY_TEST_POSTGRES=$(.ci/postgres start)");
    execute(
        "CREATE SCHEMA $; CREATE USER $ PASSWORD 'right'; GRANT USAGE ON SCHEMA $ TO $"
            .replace("$", name));
  }

  @AfterEach
  void dropSchema() throws SQLException {
    if (!POSTGRES.isEmpty()) {
      execute("DROP SCHEMA $ CASCADE; DROP USER $".replace("$", name));
    }
  }

  @Test
  void aMissingRightIsNamedAndThoseNamedAreEnough() throws Exception {
    Arbiter user = asUser("right");
    assertThatThrownBy(() -> read(user)).hasMessageContainingAll("permission denied", "CREATE");
    read(open());
    assertThatThrownBy(() -> read(user))
        .hasMessageContainingAll("permission denied", "SELECT, INSERT and UPDATE");

    execute("GRANT SELECT, INSERT, UPDATE ON orrery_arbiter TO " + name);

    write(user, new Entry(1, "first"));
    assertThat(write(user, new Entry(2, "second")).text()).isEqualTo("second");
  }

  @Test
  void aWrongPasswordOrDatabaseIsNamedAndNoPasswordIsShown() {
    for (String password : new String[] {"", "hunter2"}) {
      assertThatThrownBy(() -> read(asUser(password)))
          .isInstanceOf(ArbiterException.class)
          .hasMessageContaining("orrery.cluster.arbiter-password")
          .hasMessageNotContaining("hunter2");
    }
    String elsewhere = url().replaceFirst("/\\w+\\?", "/absent?");
    assertThatThrownBy(() -> read(closeLater(at(elsewhere, cluster, Map.of()))))
        .hasMessageContaining("database \"absent\" does not exist")
        .hasMessageNotContaining("password=");
  }

  @Test
  void aConnectionThatWasCutFailsOneCallAndIsReplaced() throws Exception {
    Arbiter arbiter = closeLater(at(url() + "&ApplicationName=" + name, cluster, Map.of()));
    Entry written = write(arbiter, new Entry(1, "first"));

    execute(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = '%s'"
            .formatted(name));

    assertThatThrownBy(() -> get(arbiter.read()))
        .isInstanceOfSatisfying(ArbiterException.class, e -> assertThat(e.isLasting()).isFalse());
    assertThat(read(arbiter)).isEqualTo(written);
  }

  @Test
  void aWriteIsFlushedAndTimedEvenWhereTheServerWouldNot() throws Exception {
    read(open());
    execute(
        """
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN
            NEW.charter = current_setting('synchronous_commit') || current_setting('statement_timeout');
            RETURN NEW;
          END$$;
        CREATE TRIGGER note BEFORE INSERT OR UPDATE ON orrery_arbiter
          FOR EACH ROW EXECUTE FUNCTION note()""");
    Arbiter hasty =
        closeLater(at(url() + "&options=-c%20synchronous_commit=off", cluster, Map.of()));

    for (int version = 1; version <= 2; version++) {
      write(hasty, new Entry(version, ""));
      assertThat(read(hasty)).isEqualTo(new Entry(version, "on3s"));
    }
  }

  /** The trigger stands in for a synchronous replica, which a cancel would go on without. */
  @Test
  void aSlowCommitIsNotCancelled() throws Exception {
    Arbiter arbiter = open();
    read(arbiter);
    execute(
        """
        CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_sleep(3.5); RETURN NEW; END';
        CREATE CONSTRAINT TRIGGER linger AFTER INSERT ON orrery_arbiter INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION linger()""");
    Entry slow = new Entry(1, "slow");

    // On a busy machine the answer may come too late, so only the record counts.
    var unused = arbiter.compareAndSet(slow);

    await().atMost(PATIENCE).until(() -> read(arbiter).equals(slow));
  }

  private Arbiter asUser(String password) {
    return closeLater(
        at(
            POSTGRES.split("\\?", 2)[0] + "?currentSchema=" + name,
            cluster,
            Map.of(
                "orrery.cluster.arbiter-user", name, "orrery.cluster.arbiter-password", password)));
  }
}
