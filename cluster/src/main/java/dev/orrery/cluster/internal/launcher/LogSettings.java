package dev.orrery.cluster.internal.launcher;

import com.typesafe.config.Config;
import dev.orrery.internal.settings.Settings;
import java.util.List;
import java.util.Locale;

/** The settings of {@code orrery.log}; one that is not set is empty. */
record LogSettings(String format, String level, String file) {
  static final String FORMAT = "orrery.log.format";
  static final String LEVEL = "orrery.log.level";
  static final String FILE = "orrery.log.file";

  static LogSettings from(Config config) {
    return new LogSettings(
        oneOf(config, FORMAT, List.of("text", "json")),
        oneOf(config, LEVEL, List.of("error", "warn", "info", "debug", "trace")),
        config.getString(FILE));
  }

  private static String oneOf(Config config, String path, List<String> choices) {
    String value = config.getString(path).toLowerCase(Locale.ROOT);
    if (!value.isEmpty() && !choices.contains(value)) {
      throw Settings.refuse(config, path, "must be one of " + choices);
    }
    return value;
  }
}
