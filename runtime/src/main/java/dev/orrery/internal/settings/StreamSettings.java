package dev.orrery.internal.settings;

import com.typesafe.config.Config;
import java.time.Duration;

/** The settings under {@code orrery.node.streams}, which {@code reference.conf} explains. */
public record StreamSettings(Duration subscribeTimeout, int readAhead, long bufferBytes) {
  private static final String BUFFER = "orrery.node.streams.buffer";

  public static StreamSettings from(Config config) {
    long bufferBytes = config.getBytes(BUFFER);
    if (bufferBytes < 64 << 10 || bufferBytes > 1L << 40) {
      throw Settings.refuse(config, BUFFER, "must be from 64 KiB to 1 TiB");
    }
    return new StreamSettings(
        Settings.positive(config, "orrery.node.streams.subscribe-timeout"),
        Settings.atLeast(config, "orrery.node.streams.read-ahead", 0),
        bufferBytes);
  }
}
