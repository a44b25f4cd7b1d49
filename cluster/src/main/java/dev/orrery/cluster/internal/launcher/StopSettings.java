package dev.orrery.cluster.internal.launcher;

import com.typesafe.config.Config;
import dev.orrery.internal.settings.Settings;
import java.time.Duration;

/** The times of {@code orrery.launcher}. */
record StopSettings(Duration unreadyDelay, Duration timeout) {
  private static final String DELAY = "orrery.launcher.unready-delay";
  private static final String TIMEOUT = "orrery.launcher.stop-timeout";

  static StopSettings from(Config config) {
    Duration delay = config.getDuration(DELAY);
    Duration timeout = config.getDuration(TIMEOUT);
    if (timeout.toSeconds() < 1) {
      throw Settings.refuse(config, TIMEOUT, "must be at least 1s");
    }
    if (delay.isNegative() || delay.compareTo(timeout) >= 0) {
      throw Settings.refuse(config, DELAY, "must be from 0s to less than " + TIMEOUT);
    }
    return new StopSettings(delay, timeout);
  }
}
