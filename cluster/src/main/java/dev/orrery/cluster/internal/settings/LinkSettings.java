package dev.orrery.cluster.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.time.Duration;

/** What the links need to know. Each is explained in reference.conf. */
public record LinkSettings(
    String clusterName, Duration failureTimeout, long windowBytes, long outboxBytes) {
  /** A receiver answers at once after half of this, so no window may be smaller. */
  public static final int MIN_WINDOW_BYTES = 256 * 1024;

  private static final int MAX_NAME_LENGTH = 255;

  /** Reads a config that has its defaults. */
  public static LinkSettings from(Config config) {
    String name = config.getString("orrery.cluster.name");
    if (name.isBlank() || name.length() > MAX_NAME_LENGTH) {
      throw bad(config, "orrery.cluster.name", "must have 1 to " + MAX_NAME_LENGTH + " characters");
    }
    Duration failureTimeout = config.getDuration("orrery.cluster.failure-timeout");
    if (failureTimeout.toSeconds() < 2) {
      throw bad(config, "orrery.cluster.failure-timeout", "must be at least 2s");
    }
    return new LinkSettings(
        name,
        failureTimeout,
        bytes(config, "orrery.cluster.link.window", MIN_WINDOW_BYTES),
        bytes(config, "orrery.cluster.link.outbox", 1024));
  }

  static ConfigException bad(Config config, String path, String problem) {
    return new ConfigException.BadValue(config.getValue(path).origin(), path, problem);
  }

  private static long bytes(Config config, String path, int least) {
    long bytes = config.getBytes(path);
    if (bytes < least) {
      throw bad(config, path, "must be at least " + least / 1024 + " KiB");
    }
    return bytes;
  }
}
