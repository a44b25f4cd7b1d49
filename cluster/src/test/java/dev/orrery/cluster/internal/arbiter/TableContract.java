package dev.orrery.cluster.internal.arbiter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import dev.orrery.cluster.internal.settings.ArbiterSettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

/** What both databases do besides. Each test has an empty one. */
abstract class TableContract extends ArbiterContract {
  TableContract() {
    super("shop");
  }

  abstract String url();

  @Override
  Arbiter connect(String cluster) {
    return at(url(), cluster, Map.of());
  }

  static Arbiter at(String url, String cluster, Map<String, String> more) {
    var config =
        ConfigFactory.parseMap(Map.of(ArbiterSettings.PATH, url))
            .withFallback(ConfigFactory.parseMap(more))
            .withFallback(ConfigFactory.defaultReference());
    return StoredArbiter.open(ArbiterSettings.from(config).orElseThrow(), cluster);
  }

  final void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Test
  void theTableIsAsTheManualGivesIt() throws Exception {
    execute(
        "CREATE TABLE orrery_arbiter (cluster TEXT PRIMARY KEY, version BIGINT NOT NULL, charter TEXT NOT NULL)");
    execute("INSERT INTO orrery_arbiter VALUES ('" + cluster + "', 5000000000, 'stored')");

    assertThat(read(open())).isEqualTo(new Entry(5_000_000_000L, "stored"));
    assertThat(write(open(), new Entry(5_000_000_001L, "next")).text()).isEqualTo("next");
  }

  @Test
  void aTableThatIsDroppedIsNotMadeAgain() throws Exception {
    Arbiter arbiter = open();
    write(arbiter, new Entry(1, "first"));
    execute("DROP TABLE orrery_arbiter");

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> read(arbiter)).hasMessageContaining("orrery_arbiter");
    }
  }

  @Test
  void anApplicationsDataSourceGetsEachConnectionBackWithItsWriteCommitted() throws Exception {
    List<Connection> lent = new ArrayList<>();
    DataSource source =
        new SQLiteDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            Connection connection = DriverManager.getConnection(url());
            connection.setAutoCommit(false);
            lent.add(connection);
            return connection;
          }
        };

    Entry written = write(closeLater(StoredArbiter.on(source, cluster)), new Entry(1, "lent"));

    assertThat(read(open())).isEqualTo(written);
    assertThat(lent).isNotEmpty().allSatisfy(it -> assertThat(it.isClosed()).isTrue());
  }
}
