package dev.orrery.cluster.internal.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import dev.orrery.lifecycle.Players;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every feature in one cluster, under every kind of fault. */
class AllFeaturesTest {
  private static final Duration TROUBLE = Duration.ofSeconds(Long.getLong("simulation.seconds", 8));
  private static final int REPLAYED_SEEDS = Integer.getInteger("simulation.replays", 2);

  /** Limits so short that a few seconds of faults pass them. */
  private static final String HASTY =
      """
      orrery.node { call-timeout = 1s, names.wait = 1s, shutdown-timeout = 3s }
      orrery.node.streams { subscribe-timeout = 1s, read-ahead = 4, buffer = 64 KiB }
      orrery.durable { timeout = 3s, recoveries = 2 }
      orrery.cluster.failure-timeout = 2s
      orrery.cluster.placement { lease = 3s, silence = 1500ms, permit = 6s, marker-timeout = 2s }
      """;

  private static final Config WITH_ARBITER = Trial.config(HASTY);
  private static final Config WITH_VOTERS = Trial.config(HASTY + "orrery.cluster.voters = [n0]");

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void theGuaranteesHoldWhereFeaturesMeet() {
    Trial.seeds(12, AllFeaturesTest::run);
  }

  /** One core there, a full log, other identity hashes and orders of sets, another language. */
  @Test
  void aSeedGivesTheSameTraceInAnotherJvm(@TempDir Path folder) throws Exception {
    Path theirs = folder.resolve("trace.txt");
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ActiveProcessorCount=1",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockExperimentalVMOptions",
                "-XX:hashCode=3",
                "-Dorrery.seed=1", // Turns the log on.
                "-Duser.language=tr",
                "-Duser.timezone=Asia/Tokyo",
                "-Dsimulation.replays=" + REPLAYED_SEEDS,
                "-Dsimulation.seconds=" + TROUBLE.toSeconds(),
                "-cp",
                System.getProperty("java.class.path"),
                AllFeaturesTest.class.getName(),
                theirs.toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      List<String> ours = traces();
      String output = new String(other.getErrorStream().readAllBytes(), UTF_8);

      assertThat(other.waitFor()).as(output).isZero();
      List<String> replayed = Files.readAllLines(theirs);
      assertThat(ours.size()).as("steps").isGreaterThan(500);
      for (int line = 0; line < ours.size(); line++) {
        assertThat(replayed.get(line)).as("line %d", line + 1).isEqualTo(ours.get(line));
      }
      assertThat(replayed.size()).isEqualTo(ours.size());
    } finally {
      other.destroyForcibly();
    }
  }

  /** Writes the traces to the file that it is given. */
  public static void main(String[] args) throws IOException {
    Files.write(Path.of(args[0]), traces());
  }

  private static List<String> traces() {
    List<String> lines = new ArrayList<>();
    Trial.quietly(
        () -> {
          for (int seed = 1; seed <= REPLAYED_SEEDS; seed++) {
            Simulation simulation = run(seed);
            lines.addAll(simulation.trace().lines());
            lines.add(
                "The frames of seed " + seed + " hash to " + simulation.wires().fingerprint());
          }
        });
    return lines;
  }

  /** The seed picks the features too: one or two of them, or now and then all. */
  static Simulation run(long seed) {
    List<Scenario> scenarios =
        new ArrayList<>(
            List.of(
                new Players(seed, false),
                new Traffic(),
                new Broadcasts(),
                new Streaming(),
                new Payments(),
                new Diaries()));
    if (seed % 32 != 1) {
      Collections.shuffle(scenarios, new SplittableRandom(seed));
      scenarios.subList(1 + (int) (seed & 1), scenarios.size()).clear();
      if (seed % 6 == 0 && !(scenarios.getFirst() instanceof Players)) {
        // It has the most combinations within itself.
        scenarios.add(new Players(seed, false));
      }
    }
    Config config = seed % 5 == 0 ? WITH_VOTERS : WITH_ARBITER;
    Trial trial = new Trial(seed, config, scenarios.toArray(Scenario[]::new));
    trial.simulation().tick(Duration.ofMillis(100));
    trial.run(seed % 7 == 0 ? 4 : 2 + (int) Math.floorMod(seed / 4, 2L), TROUBLE);
    return trial.simulation();
  }
}
