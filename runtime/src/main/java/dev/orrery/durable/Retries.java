package dev.orrery.durable;

import java.time.Duration;

/** How long a durable message or a projection rests after a failure. */
final class Retries {
  private static final long FIRST_MILLIS = 100;
  private static final long LONGEST_MILLIS = 30_000;

  private Retries() {}

  static Duration pause(int earlierFailures) {
    return Duration.ofMillis(
        Math.min(LONGEST_MILLIS, FIRST_MILLIS << Math.min(earlierFailures, 20)));
  }
}
