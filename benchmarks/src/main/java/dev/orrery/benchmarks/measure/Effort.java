package dev.orrery.benchmarks.measure;

import java.time.Duration;
import java.util.Locale;

/** How long and how large a run is. */
public enum Effort {
  /** For figures to publish. */
  FULL(3000, 300, 5, 1),
  /** For tuning: the same sizes in about half the time. */
  BRIEF(1500, 250, 3, 1),
  /** Only shows that everything runs and passes its check. */
  SMOKE(0, 10, 1, 1000);

  private final long warmUpMillis;
  private final long roundMillis;
  private final int rounds;
  private final int shrink;

  Effort(long warmUpMillis, long roundMillis, int rounds, int shrink) {
    this.warmUpMillis = warmUpMillis;
    this.roundMillis = roundMillis;
    this.rounds = rounds;
    this.shrink = shrink;
  }

  /** How long a workload that has no rate to watch runs before it is measured. */
  public Duration warmUp() {
    return Duration.ofMillis(warmUpMillis);
  }

  /** How long each of the stretches lasts whose rates show whether a workload is warm. */
  Duration stretch() {
    return warmUp().dividedBy(5);
  }

  /** How long a round lasts, where the workload has no size of its own. */
  public Duration round() {
    return Duration.ofMillis(roundMillis);
  }

  /** How many rounds are measured. */
  public int rounds() {
    return rounds;
  }

  /** A workload's size at this effort. */
  public int size(int full) {
    return Math.max(1, full / shrink);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
