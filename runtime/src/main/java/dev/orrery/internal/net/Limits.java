package dev.orrery.internal.net;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.time.Duration;
import java.util.List;

/** The settings under {@code orrery.net}. */
public record Limits(
    int frameBytes,
    int connections,
    int unreadBytes,
    int unsentBytes,
    int unsentFrames,
    Duration idleTimeout,
    Duration frameTimeout,
    Duration writeTimeout,
    List<String> origins) {

  private static final String NET = "orrery.net.";
  private static final int MOST = 1 << 30;

  static Limits of(Config root) {
    return new Limits(
        size(root, NET + "max-frame-size"),
        count(root, NET + "max-connections"),
        size(root, NET + "max-unread-size"),
        size(root, NET + "max-unsent-size"),
        count(root, NET + "max-unsent-frames"),
        time(root, NET + "idle-timeout", 0),
        time(root, NET + "frame-timeout", 1),
        time(root, NET + "write-timeout", 1),
        root.getStringList(NET + "allowed-origins"));
  }

  /** How often a connection's timeouts are checked, so that none is more than a quarter late. */
  long checkNanos() {
    long shortest = Math.min(frameTimeout.toNanos(), writeTimeout.toNanos());
    return (idleTimeout.isZero() ? shortest : Math.min(shortest, idleTimeout.toNanos())) / 4 + 1;
  }

  String frameTooLarge() {
    return "it sent a frame over orrery.net.max-frame-size (" + frameBytes + " bytes)";
  }

  private static int size(Config root, String path) {
    return positive(root, path, root.getBytes(path));
  }

  private static int count(Config root, String path) {
    return positive(root, path, root.getLong(path));
  }

  private static int positive(Config root, String path, long value) {
    if (value < 1 || value > MOST) {
      throw bad(root, path, "must be from 1 to " + MOST + ", not " + value);
    }
    return (int) value;
  }

  private static Duration time(Config root, String path, long leastMillis) {
    Duration value = root.getDuration(path);
    if (value.compareTo(Duration.ofMillis(leastMillis)) < 0) {
      throw bad(root, path, "must be " + leastMillis + " ms or more");
    }
    return value;
  }

  private static ConfigException bad(Config root, String path, String problem) {
    return new ConfigException.BadValue(root.getValue(path).origin(), path, problem);
  }
}
