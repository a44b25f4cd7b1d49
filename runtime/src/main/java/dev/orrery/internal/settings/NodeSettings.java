package dev.orrery.internal.settings;

import static dev.orrery.internal.settings.Settings.atLeast;
import static dev.orrery.internal.settings.Settings.positive;

import com.typesafe.config.Config;
import java.time.Duration;

/** The settings under {@code orrery.node}, which {@code reference.conf} explains. */
public record NodeSettings(
    int workers,
    Duration tick,
    Duration callTimeout,
    int sendThreshold,
    int stashCapacity,
    int maxTasks,
    Duration shutdownTimeout,
    boolean endWithLastService,
    long bufferBytes,
    int outageBuffer,
    int nameBuffer,
    Duration nameWait,
    int deadLettersLoggedPerSecond,
    int deadLetterBacklog,
    Duration stuckAfter,
    int reportedBacklog,
    StreamSettings streams) {
  private static final int MAX_WORKERS = 1024;

  /** Reads a config that {@link Settings#resolve} returned. */
  public static NodeSettings from(Config config) {
    return new NodeSettings(
        workers(config),
        positive(config, "orrery.node.tick"),
        positive(config, "orrery.node.call-timeout"),
        atLeast(config, "orrery.node.send-threshold", 1),
        atLeast(config, "orrery.node.stash-capacity", 0),
        atLeast(config, "orrery.node.max-tasks", 1),
        positive(config, "orrery.node.shutdown-timeout"),
        config.getBoolean("orrery.node.end-with-last-service"),
        bufferBytes(config),
        atLeast(config, "orrery.node.outage-buffer", 0),
        atLeast(config, "orrery.node.names.buffer", 0),
        positive(config, "orrery.node.names.wait"),
        atLeast(config, "orrery.node.dead-letters.log-per-second", 0),
        atLeast(config, "orrery.node.dead-letters.listener-backlog", 1),
        positive(config, "orrery.node.monitor.stuck-after"),
        atLeast(config, "orrery.node.monitor.backlog", 1),
        StreamSettings.from(config));
  }

  private static long bufferBytes(Config config) {
    int percent = atLeast(config, "orrery.node.buffer-percent", 1);
    if (percent > 100) {
      throw Settings.refuse(config, "orrery.node.buffer-percent", "must be at most 100");
    }
    return Runtime.getRuntime().maxMemory() / 100 * percent;
  }

  private static int workers(Config config) {
    int workers = atLeast(config, "orrery.node.workers", 0);
    if (workers > MAX_WORKERS) {
      throw Settings.refuse(config, "orrery.node.workers", "must be at most " + MAX_WORKERS);
    }
    return workers > 0 ? workers : Math.max(2, Runtime.getRuntime().availableProcessors());
  }
}
