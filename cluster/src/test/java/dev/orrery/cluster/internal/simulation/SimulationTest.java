package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.link.Frames;
import dev.orrery.cluster.internal.link.LinkStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
  private static final Duration TROUBLE = Duration.ofSeconds(20);

  private final Config config = Trial.config("");

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void theLedgerBalancesForThreeToSevenNodes() {
    Trial.seeds(
        10,
        seed -> new Trial(seed, config, new Traffic()).run(3 + Math.floorMod(seed, 5), TROUBLE));
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void theLedgerBalancesForManyNodes() {
    int size = Integer.getInteger("simulation.members", 25);
    Trial.seeds(1, seed -> new Trial(seed, config, new Traffic()).run(size, Duration.ofSeconds(6)));
  }

  @Test
  void aSeedReplaysFrameForFrame() {
    assertThat(fingerprint(7)).isEqualTo(fingerprint(7)).isNotEqualTo(fingerprint(8));
  }

  @Test
  void brokenResendingIsCaughtAndNamesItsSeed() {
    LongConsumer test =
        seed -> {
          Trial trial = new Trial(seed, config, new Traffic());
          trial.simulation().wires().sabotage(Frames.resends());
          storm(trial);
        };

    assertThatThrownBy(() -> Trial.quietly(() -> Seeds.runOne(42, test)))
        .hasMessageContaining("-Dorrery.seed=42")
        .hasMessageContaining("vanished");
  }

  @Test
  void theSameStormIsHarmlessWithResending() {
    Trial.quietly(
        () ->
            assertThat(storm(new Trial(42, config, new Traffic())))
                .anyMatch(link -> link.resends() > 0));
  }

  private static List<LinkStats> storm(Trial trial) {
    try (Simulation simulation = trial.simulation().start(5)) {
      simulation.wires().storm(Duration.ofSeconds(5), 0.1, Duration.ofMillis(5));
      simulation.advance(Duration.ofSeconds(5));
      trial.healAndCheck();
      return simulation.living().stream().flatMap(node -> node.links().stats().stream()).toList();
    }
  }

  private long fingerprint(long seed) {
    Trial trial = new Trial(seed, config, new Traffic());
    Trial.quietly(() -> trial.run(4, TROUBLE));
    return trial.simulation().wires().fingerprint();
  }
}
