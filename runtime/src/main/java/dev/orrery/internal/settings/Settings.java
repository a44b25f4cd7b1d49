package dev.orrery.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Checks settings. Every refusal is a {@link ConfigException} that names the setting. */
public final class Settings {
  private static final String ROOT = "orrery";

  /** A value, or a list of them, in a word processor's quotes, which HOCON takes for text. */
  private static final Pattern CURLY_QUOTED = Pattern.compile("\\[?[“„‘].*[”“’]]?");

  /** What seeded tests read. With anything but a number it is a slip for orrery.cluster.seeds. */
  private static final Pattern SEED_PROPERTY = Pattern.compile("orrery\\.seeds?=-?\\d+");

  /** Read once. defaultReference would count a misspelt system property as a known setting. */
  private static final class Known {
    static final Config SETTINGS =
        ConfigFactory.parseResources(Settings.class.getClassLoader(), "reference.conf")
            .withOnlyPath(ROOT)
            .resolve();
  }

  private Settings() {}

  /**
   * Adds the defaults, splits lists that are written with commas, and refuses a setting under
   * {@code orrery} that does not exist.
   */
  public static Config resolve(Config given) {
    ClassLoader loader = Settings.class.getClassLoader();
    Config known = Known.SETTINGS;
    Config config = given.withFallback(ConfigFactory.defaultReference(loader)).resolve();
    for (Map.Entry<String, ConfigValue> entry : config.withOnlyPath(ROOT).entrySet()) {
      if (SEED_PROPERTY.matcher(entry.getKey() + "=" + entry.getValue().unwrapped()).matches()) {
        continue;
      }
      if (!known.hasPathOrNull(entry.getKey()) && !insideKnownValue(known, entry.getKey())) {
        List<String> paths = known.entrySet().stream().map(Map.Entry::getKey).sorted().toList();
        throw new ConfigException.BadValue(
            entry.getValue().origin(),
            entry.getKey(),
            "there is no such setting; the nearest is " + nearest(entry.getKey(), paths));
      }
      if (entry.getValue().unwrapped() instanceof String text && isList(known, entry.getKey())) {
        config = config.withValue(entry.getKey(), splitAtCommas(text, entry.getValue().origin()));
      }
      if (CURLY_QUOTED.matcher(String.valueOf(entry.getValue().unwrapped())).matches()) {
        throw refuse(config, entry.getKey(), "needs straight double quotes");
      }
    }
    return config;
  }

  /** A whole number that is at least {@code min}. */
  public static int atLeast(Config config, String path, int min) {
    double value = config.getDouble(path);
    if (value < min || value > Integer.MAX_VALUE || value != Math.rint(value)) {
      throw refuse(config, path, "must be a whole number from " + min + " to " + Integer.MAX_VALUE);
    }
    return (int) value;
  }

  /** A duration above zero. */
  public static Duration positive(Config config, String path) {
    Duration value = config.getDuration(path);
    if (!value.isPositive()) {
      throw refuse(config, path, "must be longer than zero");
    }
    return value;
  }

  /** The error for a value that breaks a rule, such as "must be even". */
  public static ConfigException refuse(Config config, String path, String rule) {
    ConfigValue value = config.getValue(path);
    return new ConfigException.BadValue(
        value.origin(),
        path,
        rule + ", not " + Secrets.mask(path, String.valueOf(value.unwrapped())));
  }

  /** The candidate that the fewest edits turn the word into. */
  public static String nearest(String word, Collection<String> candidates) {
    return candidates.stream().min(Comparator.comparingInt(c -> edits(word, c))).orElseThrow();
  }

  /** System properties spell a list as {@code path.0}, {@code path.1} and so on. */
  private static boolean insideKnownValue(Config known, String path) {
    return isList(known, path.replaceFirst("\\.\"?\\d+\"?$", ""));
  }

  private static boolean isList(Config known, String path) {
    return known.hasPath(path) && known.getAnyRef(path) instanceof List;
  }

  private static ConfigValue splitAtCommas(String text, ConfigOrigin origin) {
    List<String> items =
        Arrays.stream(text.split(",", -1)).map(String::strip).filter(s -> !s.isEmpty()).toList();
    return ConfigValueFactory.fromAnyRef(items).withOrigin(origin);
  }

  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
