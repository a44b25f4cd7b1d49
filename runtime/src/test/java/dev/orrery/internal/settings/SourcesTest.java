package dev.orrery.internal.settings;

import static com.typesafe.config.ConfigFactory.parseMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import dev.orrery.Node;
import dev.orrery.durable.Journal;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings without the launcher. */
class SourcesTest {
  private static final String URL_PATH = "orrery.durable.url";

  @TempDir Path directory;

  @Test
  void variablesAndTheirFileCountAndAnUnknownOneStopsNothing() throws IOException {
    Path file = Files.writeString(directory.resolve("node.conf"), "orrery.node.name = n1");

    Config config =
        Sources.load(
            Map.of(
                "ORRERY_DURABLE_URL", "jdbc:postgresql://db/shop",
                "ORRERY_CONFIG", "" + file,
                "ORRERY_COLOUR", "blue"));

    assertThat(config.getString(URL_PATH)).isEqualTo("jdbc:postgresql://db/shop");
    assertThat(config.getString("orrery.node.name")).isEqualTo("n1");
  }

  @Test
  void whatStartsWithoutAConfigTakesTheLaunchers() {
    Path database = directory.resolve("launched.db");
    Sources.launchWith(
        parseMap(Map.of(URL_PATH, "jdbc:sqlite:" + database, "orrery.node.name", "launched")));
    try (Node node = Node.start()) {
      Journal.open().close();

      assertThat(node.name()).isEqualTo("launched");
      assertThat(database).exists();
    } finally {
      Sources.launchWith(null);
    }
  }

  @Test
  void aListMayBeWrittenWithCommasInAnyConfig() {
    String path = "orrery.net.allowed-origins";
    assertThat(Settings.resolve(parseMap(Map.of(path, "a, b,"))).getStringList(path))
        .containsExactly("a", "b");
  }

  @Test
  void anApplicationConfThatWouldBeReadAsEmptyIsRefused() throws IOException {
    Files.writeString(directory.resolve("application.conf"), "# Shop\rorrery.node.name = n1\r");
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()}, null)) {
      thread.setContextClassLoader(loader);
      assertThatThrownBy(() -> Sources.load(Map.of()))
          .hasMessageContainingAll("application.conf", "line ends");
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Test
  void aDriverIsGivenItsPasswordOutsideTheUrl() {
    Properties properties = new Properties();
    Config config = parseMap(Map.of(URL_PATH, "jdbc:postgresql://db?user=a@b&password=se%26same"));

    assertThat(Secrets.jdbcUrl(config, URL_PATH, properties)).isEqualTo("jdbc:postgresql://db");
    assertThat(properties).isEqualTo(Map.of("user", "a@b", "password", "se&same"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ada:sesame@db/shop", "db/shop?password=%sesame", "db/shop;password=sesame"})
  void aUrlThatIsRefusedKeepsItsPassword(String rest) {
    Config config = parseMap(Map.of(URL_PATH, "jdbc:postgresql://" + rest));

    assertThatThrownBy(() -> Secrets.jdbcUrl(config, URL_PATH, new Properties()))
        .hasMessageContaining(URL_PATH)
        .hasMessageNotContaining("sesame")
        .hasNoCause();
  }
}
