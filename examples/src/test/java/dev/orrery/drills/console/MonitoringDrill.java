package dev.orrery.drills.console;

import static dev.orrery.drills.console.Browser.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.drills.Lab;
import dev.orrery.drills.NodeProcess;
import dev.orrery.examples.siblings.Loopback;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * The alert rules and the dashboard of deploy/monitoring, against promtool and a real Prometheus.
 */
class MonitoringDrill {
  private static final Path FOLDER = Path.of("..", "deploy", "monitoring").toAbsolutePath();
  private static final Path ALERTS = FOLDER.resolve("alerts.yaml");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Only a node with TLS has it. */
  private static final String EXPIRY = "orrery_tls_expiry_timestamp_seconds";

  private final int port = Loopback.freePorts(1).getFirst();

  @Test
  void everyAlertPassesItsTestAndHasALineInTheRunbook() throws Exception {
    Path tests = FOLDER.resolve("alerts-test.yaml");
    Process promtool =
        new ProcessBuilder("promtool", "test", "rules", tests.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(promtool.getInputStream().readAllBytes(), UTF_8);

    assertThat(promtool.waitFor()).as(said).isZero();
    assertThat(found("alert: (\\w+)", ALERTS))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(found("alertname: (\\w+)", tests))
        .containsExactlyInAnyOrderElementsOf(
            found("\\| `(Orrery\\w+)` \\|", Path.of("../docs/runbook.md")));
  }

  @Test
  void everyQueryOfTheDashboardAndEveryMetricOfARuleHasData() throws Exception {
    try (Lab lab = Lab.loopback("monitoring")) {
      NodeProcess node = DurableShop.start(lab).awaitReady();
      node.ask("trade");
      node.ask("spoil 1");
      startPrometheus(lab, node.ask("port"));

      List<String> queries =
          JSON.readTree(FOLDER.resolve("dashboard.json").toFile()).findValuesAsText("expr");
      assertThat(queries).hasSizeGreaterThan(20);
      for (String query : queries) {
        awaitData(query.replace("$job", "shop").replace("$__rate_interval", "1m"));
      }
      for (String series : found("(orrery_\\w+(?:\\{.*?})?)", ALERTS)) {
        if (!series.equals(EXPIRY)) {
          awaitData(series);
        }
      }
      awaitData("orrery_restarts_total{type=\"cart\"} == 1");
      awaitData("histogram_quantile(0.5, orrery_call_seconds_bucket{type=\"cart\"}) > 0");
      awaitData("ALERTS{alertname=\"OrreryProjectionFailing\", projection=\"sales\"}");

      node.kill();
      awaitData("ALERTS{alertname=\"OrreryNodeDown\"}");
    }
  }

  private void startPrometheus(Lab lab, String target) throws IOException {
    Path config =
        Files.writeString(
            lab.directory().resolve("prometheus.yaml"),
            """
            global: {scrape_interval: 2s, evaluation_interval: 2s}
            rule_files: ['%s']
            scrape_configs: [{job_name: shop, static_configs: [{targets: ['127.0.0.1:%s']}]}]
            """
                .formatted(ALERTS, target));
    lab.startServer(
        "prometheus",
        System.getProperty("user.name"),
        "prometheus",
        "--config.file=" + config,
        "--storage.tsdb.path=" + lab.directory().resolve("data"),
        "--web.listen-address=127.0.0.1:" + port);
    await().atMost(NodeProcess.PATIENCE).ignoreExceptions().until(() -> !query("up").isEmpty());
  }

  private void awaitData(String query) throws IOException {
    if (query(query).isEmpty()) {
      eventually(() -> assertThat(query(query)).as(query).isNotEmpty());
    }
  }

  private JsonNode query(String query) throws IOException {
    String url =
        "http://127.0.0.1:" + port + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8);
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return JSON.readTree(in).at("/data/result");
    }
  }

  private static List<String> found(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(it -> it.group(1))
        .toList();
  }
}
