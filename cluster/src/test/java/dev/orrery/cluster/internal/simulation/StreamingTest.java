package dev.orrery.cluster.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StreamingTest {
  private final Config config =
      Trial.config(
          "orrery.node.streams { subscribe-timeout = 4s, read-ahead = 4, buffer = 64 KiB }");

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
  void everyStreamIsWholeOrFailsUnderEveryFault() {
    Trial.seeds(5, this::run);
  }

  @Test
  void aSeedReplaysExactly() {
    Trial.quietly(() -> assertThat(run(7)).isEqualTo(run(7)).isNotEqualTo(run(8)));
  }

  private List<Number> run(long seed) {
    Streaming streams = new Streaming();
    Trial trial = new Trial(seed, config, streams);
    trial.run(3 + Math.floorMod(seed, 2), Duration.ofSeconds(20));
    assertThat(streams.whole).as("streams that were read to their end").isPositive();
    return List.of(trial.simulation().wires().fingerprint(), streams.whole, streams.failed);
  }
}
