package dev.orrery.cluster.internal.launcher;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.admin.Http;
import io.vertx.core.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher as a real process, with real signals. */
class LauncherDrill {
  private final int port = TestCluster.freePort();
  private final Http admin = new Http(port);
  @TempDir Path directory;
  private String classPath;
  private Process process;

  /** Puts the application on the class path without the tests' logback-test.xml. */
  @BeforeEach
  void isolate() throws Exception {
    Path tests =
        Path.of(Launched.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String file = Launched.class.getName().replace('.', '/') + ".class";
    Path classes = directory.resolve("classes");
    Files.createDirectories(classes.resolve(file).getParent());
    Files.copy(tests.resolve(file), classes.resolve(file));
    classPath = System.getProperty("java.class.path").replace(tests.toString(), classes.toString());
  }

  @AfterEach
  void kill() {
    process.destroyForcibly();
  }

  @Test
  void sigtermMakesItUnreadyThenRunsTheStepsThenDrainsAndLeaves() throws Exception {
    start("work", Map.of("ORRERY_LAUNCHER_UNREADY_DELAY", "3s"));
    awaitReadiness("ready\n");

    signal("TERM");

    awaitReadiness("not ready: the node is stopping\n");
    assertThat(admin.get("/livez").status()).isEqualTo(200);
    assertThat(process.waitFor()).isZero();
    assertThat(output())
        .containsSubsequence(
            "is stopping", "logs last step", "a step may fail", "logs first step, stopping: true")
        .containsSubsequence(
            "logs order 1",
            "logs order 2",
            "logs order 3",
            "has left the cluster",
            "logs all is over")
        .doesNotContain("DEBUG");
  }

  @Test
  void sighupReopensTheJsonLogAndTheDeadlineBeatsStepsAndHooksThatHang() throws Exception {
    Path log = directory.resolve("node.log");
    start(
        "hang",
        Map.of(
            "ORRERY_LOG_FILE", "" + log,
            "ORRERY_LOG_FORMAT", "json",
            "ORRERY_LAUNCHER_STOP_TIMEOUT", "2s"));
    awaitReadiness("ready\n");
    Path rotated = Files.move(log, directory.resolve("node.log.1"));

    signal("HUP");

    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> messages(log).contains("Reopened the log files"));
    assertThat(messages(rotated)).contains("open \"now\"\nand later");
    assertThat(admin.get("/readyz").status()).isEqualTo(200);

    signal("TERM");

    assertThat(process.waitFor()).isOne();
    assertThat(messages(log).getLast()).contains("orrery.launcher.stop-timeout");
  }

  @Test
  void anApplicationsOwnLogbackFileStandsAndIsReopened() throws Exception {
    Path log = directory.resolve("own.log");
    Path xml =
        Files.writeString(
            directory.resolve("logback.xml"),
            """
            <configuration>
              <appender name="own" class="ch.qos.logback.core.FileAppender">
                <file>%s</file><encoder><pattern>own: %%msg%%n</pattern></encoder>
              </appender>
              <root level="INFO"><appender-ref ref="own"/></root>
            </configuration>
            """
                .formatted(log));
    start("idle", Map.of(), "-Dlogback.configurationFile=" + xml);
    awaitReadiness("ready\n");
    Files.delete(log);

    signal("HUP");

    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> Files.readString(log).contains("own: Reopened"));
  }

  @Test
  void withoutLogbackOrOpenTelemetryItRunsAndEndsWithItsNode() throws Exception {
    classPath =
        Arrays.stream(classPath.split(File.pathSeparator))
            .filter(jar -> !jar.matches(".*/(logback|opentelemetry)-[^/]*"))
            .collect(Collectors.joining(File.pathSeparator));
    start("close", Map.of());
    assertThat(process.waitFor()).as(this::output).isZero();
    assertThat(output()).containsSubsequence("first step, stopping: true", "all is over");

    start("close", Map.of("ORRERY_LOG_FORMAT", "json"));
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(output()).contains("ORRERY_LOG_FORMAT", "needs logback-classic");
  }

  @Test
  void anApplicationThatFailsToStartLeavesAndSaysWhy() throws Exception {
    start("fail", Map.of());
    assertThat(process.waitFor()).isOne();
    assertThat(output())
        .containsSubsequence("out of stock", "logs first step", "has left the cluster");
  }

  @Test
  void sigtermCutsASlowStartShort() throws Exception {
    start("dawdle", Map.of());
    awaitReadiness("not ready: the application is starting\n");
    signal("TERM");
    assertThat(process.waitFor()).isZero();
    assertThat(output()).contains("has left the cluster");
  }

  @Test
  void anAdminPortThatIsTakenIsNamed() throws Exception {
    try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      start("idle", Map.of());
      assertThat(process.waitFor()).isOne();
      assertThat(output())
          .contains(":" + taken.getLocalPort(), "ORRERY_ADMIN_PORT")
          .doesNotContain("\tat ");
    }
  }

  private void start(String act, Map<String, String> variables, String... flags)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(flags));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dact=" + act));
    command.addAll(List.of("-cp", classPath, Launched.class.getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("out").toFile());
    builder.environment().putAll(variables);
    builder.environment().put("ORRERY_ADMIN_PORT", "" + port);
    process = builder.start();
  }

  private void awaitReadiness(String text) {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .untilAsserted(
            () -> assertThat(admin.get("/readyz").body()).as(this::output).isEqualTo(text));
  }

  private void signal(String name) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  private String output() {
    return contentOf(directory.resolve("out").toFile());
  }

  private static List<String> messages(Path log) throws IOException {
    return Files.readAllLines(log).stream()
        .map(line -> new JsonObject(line).getString("message"))
        .toList();
  }
}
