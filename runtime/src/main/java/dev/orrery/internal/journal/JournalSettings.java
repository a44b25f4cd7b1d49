package dev.orrery.internal.journal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.internal.settings.Settings;
import java.time.Duration;

/** What is under {@code orrery.durable}, but for the database's address and credentials. */
public record JournalSettings(
    int readers,
    int recoveries,
    Duration timeout,
    long maxBytes,
    Duration reminderRepeat,
    Duration poll,
    int messageAttempts) {
  private static final long MOST_BYTES = 256L << 20;

  public static JournalSettings from(Config config) {
    Config all = Settings.resolve(config);
    return new JournalSettings(
        (int) within(all, "readers", all.getInt("orrery.durable.readers"), 1000, ""),
        (int) within(all, "recoveries", all.getInt("orrery.durable.recoveries"), 10_000, ""),
        time(all, "timeout"),
        within(all, "max-size", all.getBytes("orrery.durable.max-size"), MOST_BYTES, " bytes"),
        time(all, "reminders.repeat"),
        time(all, "reminders.poll"),
        (int)
            within(
                all,
                "messages.attempts",
                all.getInt("orrery.durable.messages.attempts"),
                1_000_000,
                ""));
  }

  private static Duration time(Config all, String key) {
    long millis = all.getDuration("orrery.durable." + key).toMillis();
    return Duration.ofMillis(within(all, key, millis, Integer.MAX_VALUE, " ms"));
  }

  private static long within(Config all, String key, long value, long most, String unit) {
    if (value < 1 || value > most) {
      String path = "orrery.durable." + key;
      throw new ConfigException.BadValue(
          all.getValue(path).origin(), path, "must be 1 to " + most + unit + ", not " + value);
    }
    return value;
  }
}
