package dev.orrery.cluster.internal.placement;

import static java.time.Duration.ofSeconds;

import dev.orrery.cluster.internal.simulation.Trial;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class CharterChaosTest {
  @Test
  void underLoadNoFaultMakesTwoHoldersAndEveryUnitIsHeldAgainAfterwards() {
    Trial.seeds(
        10,
        seed -> {
          Trial trial = new Trial(seed, Trial.config(""), new Tenancy());
          trial.simulation().drift(0.045);
          trial.run(1 + Math.floorMod(seed, 7), ofSeconds(40));
        });
  }
}
