package dev.orrery.examples.demo;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code examples/run demo} as a user does, from a folder with a space in its name. */
class DemoDrill {
  @TempDir Path folder;
  private Path screen;
  private Path temporary;
  private Process demo;
  private List<ProcessHandle> nodes;

  @BeforeEach
  void startAndAwaitTheCluster() throws Exception {
    screen = folder.resolve("screen.txt");
    temporary = Files.createDirectory(folder.resolve("tmp"));
    var command =
        new ProcessBuilder(Path.of("run").toAbsolutePath().toString(), "demo")
            .directory(Files.createDirectory(folder.resolve("some where")).toFile())
            .redirectErrorStream(true)
            .redirectOutput(screen.toFile());
    command.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
    demo = command.start();
    await().atMost(3, MINUTES).until(() -> !demo.isAlive() || screen().contains("\n2. "));
    nodes = demo.children().toList();
    assertThat(nodes).as(screen()).hasSize(3);
  }

  @AfterEach
  void end() {
    demo.destroyForcibly();
  }

  @Test
  void showsEveryActWithoutNoiseAndLeavesNothingBehind() throws Exception {
    assertThat(demo.waitFor()).as(screen()).isZero();

    assertThat(screen())
        .containsSubsequence(
            "venus is up at 127.0.0.1:",
            "Hello earth, this is mars",
            "venus counted 1,000,000, with 0 out of order",
            "it fired after",
            "the watcher is told: UNREACHABLE",
            "the call has failed: UNREACHABLE",
            " s after the kill the same handle answers from ",
            "still holds 42",
            "Every check held.")
        .doesNotContain("WARN", "ERROR", "Exception", "azelcast");
    assertThat(nodes).noneMatch(ProcessHandle::isAlive);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void leavesNothingBehindWhenItIsToldToEnd() throws Exception {
    demo.destroy();

    assertThat(demo.waitFor()).isNotZero();
    assertThat(nodes).noneMatch(ProcessHandle::isAlive);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void failsWhenAPlanetDiesOutOfTurn() throws Exception {
    nodes.stream()
        .filter(node -> node.info().commandLine().orElseThrow().contains("name=venus"))
        .forEach(ProcessHandle::destroyForcibly);

    assertThat(demo.waitFor()).as(screen()).isNotZero();
    assertThat(screen()).doesNotContain("Every check held.");
    assertThat(nodes).noneMatch(ProcessHandle::isAlive);
  }

  private String screen() throws Exception {
    return Files.readString(screen);
  }
}
