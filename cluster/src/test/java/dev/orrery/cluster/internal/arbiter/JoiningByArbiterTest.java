package dev.orrery.cluster.internal.arbiter;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.Cluster;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.settings.ArbiterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import io.vertx.core.VertxOptions;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

/** The setting {@code orrery.cluster.arbiter}, from what is wrong with it to a cluster. */
class JoiningByArbiterTest {
  @TempDir Path folder;

  @Test
  void nodesFindEachOtherPastAddressesThatAreGoneAndNotAnotherClusters() {
    try (Arbiter arbiter = TableContract.at(url(), "orrery", Map.of())) {
      new Contacts(arbiter, PATIENCE)
          .awaitListed(new Endpoint("127.0.0.1", TestCluster.freePort()));
    }
    SQLiteDataSource database = new SQLiteDataSource();
    database.setUrl(url());

    try (Cluster a = Cluster.join(config(url(), "node.name = a"));
        Cluster stranger = Cluster.join(config(url(), "node.name = x, cluster.name = other"));
        Cluster b = ClusterNode.join(config("", "node.name = b"), new VertxOptions(), database)) {
      await().atMost(PATIENCE).until(() -> a.members().size() == 2 && b.members().size() == 2);

      assertThat(a.members()).extracting(Member::name).containsExactly("a", "b");
      assertThat(stranger.members()).extracting(Member::name).containsExactly("x");
    }
  }

  @Test
  void aWrongSettingIsNamedAndNoPasswordIsShown() {
    Map.of(
            config("postgres://ada:hunter2@db/shop", ""), "must be \"jdbc:postgresql://",
            config("Kubernetes", ""), "or \"kubernetes\"",
            config("jdbc:postgresql://ada:hunter2@db/shop", ""), "must give credentials as",
            config("jdbc:postgresql://db:port/shop?password=hunter2", ""), "cannot read this URL",
            config(url(), "cluster.voters = [a]"), "either this or orrery.cluster.arbiter",
            config("kubernetes", "cluster.name = \"../My Shop\""), "names the arbiter's Lease")
        .forEach(
            (config, cause) ->
                assertThatThrownBy(() -> ArbiterSettings.from(config))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining("hunter2"));
  }

  @Test
  void aMissingDriverIsNamed() throws Exception {
    Driver driver = DriverManager.getDriver(url());
    DriverManager.deregisterDriver(driver);
    try {
      assertThatThrownBy(() -> Cluster.join(config(url(), "")))
          .hasMessageContaining("add the dependency org.xerial:sqlite-jdbc");
    } finally {
      DriverManager.registerDriver(driver);
    }
  }

  @Test
  void kubernetesNeedsAPodWithItsToken() {
    assertThatThrownBy(() -> ApiServer.of(Map.of(), folder)).hasMessageContaining("is not a pod");

    var pod = Map.of("KUBERNETES_SERVICE_HOST", "127.0.0.1", "KUBERNETES_SERVICE_PORT", "1");
    assertThatThrownBy(() -> ApiServer.of(pod, folder))
        .hasMessageContaining("automountServiceAccountToken");
  }

  @Test
  void anArbiterThatStaysAwayFailsTheStartAfterTheJoinTimeout() {
    String away = "jdbc:postgresql://127.0.0.1:" + TestCluster.freePort() + "/shop";

    assertThatThrownBy(
            () -> Cluster.join(config(away + "?password=hunter2", "cluster.join-timeout = 1s")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(away, "refused", "gave up after 1 s")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aRecordOfALaterFormatFailsTheStartAndIsLeftAlone() {
    Arbiter.Entry later = new Arbiter.Entry(1, "{\"format\":2}");
    try (Arbiter arbiter = TableContract.at(url(), "orrery", Map.of())) {
      ArbiterContract.write(arbiter, later);

      assertThatThrownBy(() -> Cluster.join(config(url(), ""))).hasMessageContaining("format 2");
      assertThat(ArbiterContract.read(arbiter)).isEqualTo(later);
    }
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("cluster.db");
  }

  private static Config config(String arbiter, String more) {
    return ConfigFactory.parseString("orrery {" + more + "}")
        .withFallback(ConfigFactory.parseMap(Map.of(ArbiterSettings.PATH, arbiter)))
        .withFallback(ConfigFactory.defaultReference());
  }
}
