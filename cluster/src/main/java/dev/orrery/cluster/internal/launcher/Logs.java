package dev.orrery.cluster.internal.launcher;

import com.typesafe.config.Config;
import dev.orrery.internal.settings.Settings;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The process's logging back end. Logback's classes are loaded only if it is the one in use. */
interface Logs {
  /** Opens each log file again by its name, after something has moved it. */
  void reopen();

  /** How many lines a slow log has cost. */
  default long dropped() {
    return 0;
  }

  /** Gives the lines that still wait a moment to be written, before the process ends. */
  default void finish() {}

  /**
   * Applies the settings.
   *
   * @throws com.typesafe.config.ConfigException if they cannot be
   */
  static Logs start(LogSettings settings, Config config) {
    String backEnd = LoggerFactory.getILoggerFactory().getClass().getName();
    if (backEnd.equals("ch.qos.logback.classic.LoggerContext")) {
      return LogbackLogs.start(settings, config);
    }
    for (String path : List.of(LogSettings.FORMAT, LogSettings.LEVEL, LogSettings.FILE)) {
      if (!config.getString(path).isEmpty()) {
        throw Settings.refuse(
            config, path, "needs logback-classic; with " + backEnd + " it must be empty");
      }
    }
    return () -> LoggerFactory.getLogger(Logs.class).warn("SIGHUP reopens only Logback's files");
  }
}
