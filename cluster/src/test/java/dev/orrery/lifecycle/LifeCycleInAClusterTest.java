package dev.orrery.lifecycle;

import static java.time.Duration.ofSeconds;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Trial;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The life cycle with links, real moves, lapses and crashes. Each seed replays exactly. */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class LifeCycleInAClusterTest {
  private static final Config CONFIG = Trial.config("");

  @Test
  void anyMixOfFeaturesKeepsTheLifeCycleUnderFaults() {
    Trial.seeds(8, seed -> new Trial(seed, CONFIG, new Players(seed, false)).run(3, ofSeconds(10)));
  }

  @Test
  void aMemberThatComesMakesNoMixOfFeaturesLoseAMessage() {
    Trial.seeds(
        8,
        seed -> {
          Players players = new Players(seed, true);
          Trial trial = new Trial(seed, CONFIG, players);
          try (Simulation simulation = trial.simulation()) {
            simulation.start(2).advance(ofSeconds(1));
            SimMember added = simulation.add(ConfigFactory.empty());
            simulation.await(added.started());
            simulation.advance(ofSeconds(1));
            trial.healAndCheck();
          }
          players.closed();
        });
  }
}
