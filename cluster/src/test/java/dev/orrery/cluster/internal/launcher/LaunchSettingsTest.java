package dev.orrery.cluster.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.internal.settings.Sources;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchSettingsTest {
  @TempDir Path directory;

  @Test
  void variablesSetWhatTheyAreNamedAfter() {
    Map<String, String> variables =
        Map.of(
            "ORRERY_NODE_NAME", "a \"b\" ${c}",
            "ORRERY_HOST", "localhost",
            "ORRERY_PORT", "2551",
            "ORRERY_BUS_PORT", " 2552\n",
            "ORRERY_ADMIN_PORT", "9000",
            "ORRERY_SEEDS", "127.0.0.1:2551, 127.0.0.1:2553,",
            "ORRERY_VOTERS", "a,b,c",
            "ORRERY_CLUSTER_NAME", "shop",
            "ORRERY_PLACEMENT_LEASE", "3s",
            "ORRERY_DNS", "");

    assertThat(accepted(variables))
        .contains(
            "orrery.node.name = \"a \\\"b\\\" ${c}\"",
            "orrery.cluster.host = \"localhost\"",
            "orrery.cluster.port = \"2551\"",
            "orrery.cluster.bus-port = \"2552\"",
            "orrery.admin.port = \"9000\"",
            "orrery.cluster.seeds = [\"127.0.0.1:2551\",\"127.0.0.1:2553\"]",
            "orrery.cluster.voters = [\"a\",\"b\",\"c\"]",
            "orrery.cluster.name = \"shop\"",
            "orrery.cluster.placement.lease = \"3s\"");
  }

  @Test
  void noTwoSettingsShareAVariable() {
    assertThat(Sources.known().keySet().stream().map(Sources::variable)).doesNotHaveDuplicates();
  }

  @Test
  void propertiesBeatVariablesWhichBeatTheFile() throws IOException {
    Path file = file("orrery { node.name = file, cluster.name = file, cluster.roles = [file] }");
    System.setProperty("orrery.cluster.roles", "one,two");
    ConfigFactory.invalidateCaches();
    try {
      Map<String, String> variables =
          Map.of("ORRERY_CONFIG", "" + file, "ORRERY_CLUSTER_NAME", "env", "ORRERY_ROLES", "env");
      assertThat(accepted(variables))
          .contains(
              "orrery.node.name = \"file\"",
              "orrery.cluster.name = \"env\"",
              "orrery.cluster.roles = [\"one\",\"two\"]");
    } finally {
      System.clearProperty("orrery.cluster.roles");
      ConfigFactory.invalidateCaches();
    }
  }

  @Test
  void whatKubernetesInjectsForAServiceIsIgnored() throws IOException {
    Map<String, String> injected =
        Map.of(
            "ORRERY_PORT", "tcp://10.0.0.1:8080",
            "ORRERY_PORT_8080_TCP", "tcp://10.0.0.1:8080",
            "ORRERY_PORT_8080_TCP_ADDR", "10.0.0.1",
            "ORRERY_PORT_8080_TCP_PORT", "8080",
            "ORRERY_PORT_8080_TCP_PROTO", "tcp",
            "ORRERY_SERVICE_HOST", "10.0.0.1",
            "ORRERY_SERVICE_PORT", "8080",
            "ORRERY_SERVICE_PORT_HTTP", "8080",
            "ORRERY_ADMIN_PORT", "tcp://10.0.0.2:8558",
            "ORRERY_CLIENT_PORT", "udp://[fd00::1]:53");

    assertThat(accepted(injected, "-c", "" + file("orrery.cluster.port = 2551")))
        .contains("orrery.cluster.port = 2551", "orrery.admin.port = 8558");
  }

  @ParameterizedTest
  @CsvSource({
    "ORRERY_SEED, x:1, the nearest is ORRERY_SEEDS",
    "ORRERY_CLUSTER_PORT, 1, the nearest is ORRERY_PORT",
    "ORERY_BUS_PORT, 1, the nearest is ORRERY_BUS_PORT",
    "ORRERY_PORT, http, orrery.cluster.port",
    "ORRERY_PORT, 70000, from 0 to 65535",
    "ORRERY_ADMIN_PORT, 80.5, whole number",
    "ORRERY_SEEDS, 127.0.0.1, host:port",
    "ORRERY_NODE_WORKERS, -1, orrery.node.workers",
    "ORRERY_LOG_FORMAT, xml, '[text, json]'",
    "ORRERY_LAUNCHER_STOP_TIMEOUT, 25, at least 1s",
    "ORRERY_LAUNCHER_UNREADY_DELAY, 1m, less than orrery.launcher.stop-timeout",
  })
  void aWrongVariableStopsTheStartByName(String name, String value, String advice) {
    assertThat(refused(Map.of(name, value))).contains(name, advice);
  }

  @ParameterizedTest
  @CsvSource({
    "orrery.cluster.sedes = [], the nearest is orrery.cluster.seeds",
    "orery.cluster.port = 1, the nearest is orrery.cluster.port",
    "Orrery { admin.port = 1 }, the nearest is orrery.admin.port",
    "ORRERY_NODE_NAME=n1, the nearest is orrery.node.name",
    "orrery.cluster.seeds = [127.0.0.1:2551], double-quote",
    "orrery.node.name = “n1”, straight double quotes",
    "orrery.admin = 5, orrery.admin",
  })
  void aWrongLineStopsTheStartWithItsNumber(String line, String advice) throws IOException {
    Path file = file("shop.open = true\n" + line);
    assertThat(refused(Map.of(), "-c", "" + file)).contains(file + ": 2", advice);
  }

  @Test
  void aFileFromWindowsIsRead() throws IOException {
    Path file = file("\uFEFForrery.node.name = café\r\norrery.admin.port = 1\r\n");
    assertThat(accepted(Map.of(), "-c", "" + file))
        .contains("orrery.node.name = \"café\"", "orrery.admin.port = 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r", "\r\n", "\r\r\n", "\n"})
  void aFileAndWhatItIncludesAreReadWithAnyLineEnds(String end) throws IOException {
    Files.writeString(
        directory.resolve("more.conf"), "# More" + end + "orrery.admin.port = 1" + end);
    Path file = file(String.join(end, "# A node", "orrery.node.name = n1", "include \"more\""));

    assertThat(accepted(Map.of(), "-c", "" + file))
        .contains("orrery.node.name = \"n1\"", "orrery.admin.port = 1");
  }

  @ParameterizedTest
  @CsvSource({
    "include \"node.conf\", includes itself",
    "include required(\"absent.conf\"), absent.conf",
  })
  void anIncludeThatCannotBeReadIsNamed(String line, String advice) throws IOException {
    assertThat(refused(Map.of(), "-c", "" + file(line))).contains(advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password = sesame",
        "url = \"jdbc:postgresql://db/shop?user=ada&password=sesame&ssl=true\"",
        "url = \"jdbc:postgresql://db?sslpassword=sesame\"",
        "url = \"jdbc:postgresql://ada:sesame@db/shop\"",
      })
  void noPasswordIsPrinted(String setting) throws IOException {
    assertThat(check(0, Map.of(), "-c", "" + file("orrery.durable." + setting)))
        .contains("(hidden)")
        .doesNotContain("sesame");
  }

  @Test
  void aBrokenLineDoesNotGiveItsPasswordAway() throws IOException {
    Path file = file("orrery.durable.password sesame\norrery.admin.port = 1");
    assertThat(refused(Map.of(), "-c", "" + file)).contains("" + file).doesNotContain("sesame");
  }

  @Test
  void aFileThatIsMissingOrNotUtf8IsRefused() throws IOException {
    Path file = directory.resolve("node.conf");
    assertThat(refused(Map.of(), "-c", "" + file)).contains(file + " does not exist");
    for (var charset : List.of(UTF_16, UTF_16LE)) {
      Files.writeString(file, "orrery.node.name = n1", charset);
      assertThat(refused(Map.of(), "-c", "" + file)).contains("save it as UTF-8");
    }
  }

  @Test
  void theTokenIsNeverPrinted() {
    assertThat(accepted(Map.of("ORRERY_ADMIN_TOKEN", "sesame")))
        .contains("orrery.admin.token = (hidden)");
    assertThat(refused(Map.of("ORRERY_ADMIN_TOKEN", "open sesame")))
        .contains("ORRERY_ADMIN_TOKEN")
        .doesNotContain("sesame");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(directory.resolve("node.conf"), text);
  }

  private static List<String> accepted(Map<String, String> variables, String... args) {
    return check(0, variables, args).lines().toList();
  }

  private static String refused(Map<String, String> variables, String... args) {
    return check(2, variables, args);
  }

  private static String check(int status, Map<String, String> variables, String... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String[] all = Arrays.copyOf(args, args.length + 1);
    all[args.length] = "--check";
    int actual =
        LaunchCommand.commandLine(variables, launch -> {}).setOut(out).setErr(out).execute(all);
    assertThat(actual).as(text.toString()).isEqualTo(status);
    return text.toString();
  }
}
