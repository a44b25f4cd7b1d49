package dev.orrery.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  record Outcome(int exitCode, String output) {}

  static Outcome run(String... args) {
    var out = new StringWriter();
    int exitCode = new Main(new PrintWriter(out, true)).execute(args);
    return new Outcome(exitCode, out.toString());
  }

  @Test
  void aRunGivesJsonFromWhichTheTableAndChartCanBeMade(@TempDir Path folder) throws Exception {
    Outcome run = run("--only=ping_pong", "--side=orrery,pekko_tuned", "--effort=smoke", "--json");

    assertThat(run.exitCode()).isZero();
    JsonNode figure = new ObjectMapper().readTree(run.output()).at("/figures/0");
    assertThat(figure.at("/ratio").asDouble())
        .isEqualTo(
            figure.at("/contenders/orrery/median").asDouble()
                / figure.at("/contenders/pekko_tuned/median").asDouble());

    Path saved = Files.writeString(folder.resolve("run.json"), run.output());
    Path chart = folder.resolve("chart.svg");
    assertThat(run("--from=" + saved, "--chart=" + chart).output()).contains("| ping_pong |");
    assertThat(chart).content().contains(">ping_pong</text>");
  }

  @Test
  void runsAreSavedAndPooledPieceByPieceUnlessTheirSetUpDiffers(@TempDir Path folder) {
    String save = "--save=" + folder.resolve("run.json");
    run("--only=ring", "--side=orrery", "--effort=smoke", save);

    assertThat(run("--only=pairs", "--side=orrery", "--effort=smoke", save).output())
        .contains("UseG1GC", "| ring ", "| pairs ");
    assertThat(run("--only=ring", "--effort=smoke", "--gc=parallel", save).exitCode()).isEqualTo(2);
  }

  @Test
  void aJvmThatFailsFailsTheRun() {
    Outcome run = run("--only=ring", "--side=orrery", "--jvm=-XX:+NoSuchFlag");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.output()).contains("FAILED: Orrery in [ring]");
  }

  @Test
  void optionsThatCannotWorkAreRefusedBeforeAnythingRuns(@TempDir Path folder) {
    assertThat(run("--only=pingpong").exitCode()).isEqualTo(2);
    assertThat(run("--only=ring", "--side=bus").exitCode()).isEqualTo(2);
    assertThat(run("--baseline=" + folder).exitCode()).isEqualTo(2);
    assertThat(run("--side=baseline").exitCode()).isEqualTo(2);
    assertThat(run("--forks=0").exitCode()).isEqualTo(2);
    assertThat(run("--chart=" + folder.resolve("missing/chart.svg")).exitCode()).isEqualTo(2);
    assertThat(run("--from=" + folder.resolve("missing.json")).exitCode()).isEqualTo(2);
  }
}
