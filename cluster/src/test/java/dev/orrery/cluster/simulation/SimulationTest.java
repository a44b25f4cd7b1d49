package dev.orrery.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.link.Frames;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SimulationTest {
  private static final Duration TROUBLE = Duration.ofSeconds(20);

  private final Config config = Simulation.config("");

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void theLedgerBalancesForThreeToSevenNodes() {
    Simulation.seeds(200)
        .forEach(
            seed ->
                new Simulation(seed, config, new Traffic())
                    .run(3 + Math.floorMod(seed, 5), TROUBLE));
  }

  @Test
  void theLedgerBalancesForAHundredNodes() {
    new Simulation(Long.getLong("simulation.seed", 1), config, new Traffic())
        .run(100, Duration.ofSeconds(6));
  }

  @Test
  void aSeedReplaysFrameForFrame() {
    assertThat(fingerprint(7)).isEqualTo(fingerprint(7)).isNotEqualTo(fingerprint(8));
  }

  @Test
  void brokenResendingIsCaughtAndNamesItsSeed() {
    Simulation simulation = new Simulation(42, config, new Traffic());
    simulation.wires().sabotage(Frames.resends());
    simulation.wires().storm(Duration.ofSeconds(5), 0.1, Duration.ofMillis(5));

    assertThatThrownBy(() -> simulation.run(5, Duration.ZERO))
        .hasMessageContaining("-Dsimulation.seed=42")
        .hasMessageContaining("vanished");
  }

  @Test
  void theSameStormIsHarmlessWithResending() {
    Simulation simulation = new Simulation(42, config, new Traffic());
    simulation.wires().storm(Duration.ofSeconds(5), 0.1, Duration.ofMillis(5));

    simulation.run(5, Duration.ZERO);

    assertThat(simulation.living())
        .flatMap(node -> node.links().stats())
        .anyMatch(link -> link.resends() > 0);
  }

  private long fingerprint(long seed) {
    Simulation simulation = new Simulation(seed, config, new Traffic());
    simulation.run(4, TROUBLE);
    return simulation.wires().fingerprint();
  }
}
