package dev.orrery.cluster.internal.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PulseTest {
  private static final long TENTH = 100_000_000;

  private long nowNanos;
  private final Pulse pulse = new Pulse(() -> nowNanos, 30 * TENTH);

  @Test
  void silenceCountsFromTheLastBeat() {
    look(20 * TENTH);
    pulse.beat();

    assertThat(Stream.generate(() -> look(TENTH)).limit(100).takeWhile(beating -> beating))
        .hasSize(30);
  }

  @Test
  void aPauseOfTheWholeProcessIsNoSilence() {
    assertThat(look(600 * TENTH)).isTrue();
  }

  private boolean look(long afterNanos) {
    nowNanos += afterNanos;
    return pulse.isBeating();
  }
}
