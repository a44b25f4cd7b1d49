package dev.orrery.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges system properties, environment variables, the file and application.conf, in that rank. */
public final class Sources {
  private static final String FILE_VARIABLE = "ORRERY_CONFIG";

  /** Starts with "orrery" or a slip for it, which would otherwise pass as the application's own. */
  private static final Pattern MEANT_FOR_US = Pattern.compile("(?i)o[re]{2,5}y[._].*");

  /** What Kubernetes injects for a Service named orrery or orrery-*, apart from NAME_PORT. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_.+)?)");

  private static final Pattern SERVICE_URL = Pattern.compile("(tcp|udp|sctp)://.*");

  private static final Logger LOG = LoggerFactory.getLogger(Sources.class);

  /** What the launcher has read, which may have come from a file that only its arguments name. */
  private static volatile @Nullable Config launched;

  private final SortedMap<String, ConfigValue> known = known();
  private final Map<String, String> environment;
  private final Consumer<ConfigException> onUnknown;

  /** For the launcher, which refuses whatever looks like a setting and is none. */
  public Sources(Map<String, String> environment) {
    this(
        environment,
        unknown -> {
          throw unknown;
        });
  }

  private Sources(Map<String, String> environment, Consumer<ConfigException> onUnknown) {
    this.environment = environment;
    this.onUnknown = onUnknown;
  }

  /** The settings of this process, for whatever is started without a config. */
  public static Config load() {
    Config config = launched;
    return config != null ? config : load(System.getenv());
  }

  /** An unknown variable may be the application's own, or one of a module that is not here. */
  static Config load(Map<String, String> environment) {
    return new Sources(environment, unknown -> LOG.warn("Ignored {}", unknown.getMessage()))
        .read(null);
  }

  /** Makes these the settings of this process; null goes back to reading them. */
  public static void launchWith(@Nullable Config config) {
    launched = config;
  }

  /** Every setting's default, by its path. */
  public static SortedMap<String, ConfigValue> known() {
    SortedMap<String, ConfigValue> defaults = new TreeMap<>();
    ConfigFactory.parseResources(Sources.class.getClassLoader(), "reference.conf")
        .withOnlyPath("orrery")
        .resolve()
        .entrySet()
        .forEach(entry -> defaults.put(entry.getKey(), entry.getValue()));
    return defaults;
  }

  /** The environment variable of a setting. */
  public static String variable(String path) {
    String brief = path.equals("orrery.cluster.name") ? path : path.replace(".cluster.", ".");
    return brief.replaceAll("[.-]", "_").toUpperCase(Locale.ROOT);
  }

  /**
   * The settings with their defaults.
   *
   * @throws ConfigException naming the file, variable or setting that is wrong
   */
  public Config read(@Nullable Path given) {
    String named = environment.getOrDefault(FILE_VARIABLE, "");
    Path file = given != null || named.isEmpty() ? given : Path.of(named);
    Config files =
        (file == null ? ConfigFactory.empty() : SettingsFile.parse(file))
            .withFallback(SettingsFile.application());
    Config config =
        Settings.resolve(
            ConfigFactory.defaultOverrides().withFallback(variables()).withFallback(files));
    config.entrySet().forEach(entry -> checkRoot(entry.getKey(), entry.getValue()));
    return config;
  }

  private Config variables() {
    Map<String, String> paths = new TreeMap<>(Map.of(FILE_VARIABLE, ""));
    known.keySet().forEach(path -> paths.put(variable(path), path));
    Config config = ConfigFactory.empty();
    for (Map.Entry<String, String> entry : new TreeMap<>(environment).entrySet()) {
      String name = entry.getKey();
      String value = entry.getValue().strip();
      if (!isSetting(name, value)) {
        continue;
      }
      String path = paths.get(name);
      if (path == null) {
        onUnknown.accept(
            new ConfigException.Generic(
                "environment variable %s: there is no such setting; the nearest is %s"
                    .formatted(name, nearestVariable(name, paths))));
      } else {
        config =
            config.withValue(path, ConfigValueFactory.fromAnyRef(value).withOrigin(origin(name)));
      }
    }
    return config;
  }

  private static String nearestVariable(String name, Map<String, String> paths) {
    String upper = name.toUpperCase(Locale.ROOT);
    String brief = upper.replace("_CLUSTER_", "_");
    return paths.containsKey(brief) ? brief : Settings.nearest(upper, paths.keySet());
  }

  private static boolean isSetting(String name, String value) {
    return MEANT_FOR_US.matcher(name).matches()
        && !value.isEmpty()
        && !name.equals(FILE_VARIABLE)
        && !name.startsWith("ORRERY_TEST_")
        && !SERVICE_LINK.matcher(name).matches()
        && !(name.endsWith("_PORT") && SERVICE_URL.matcher(value).matches());
  }

  private void checkRoot(String path, ConfigValue value) {
    if (!path.startsWith("orrery.") && MEANT_FOR_US.matcher(path).matches()) {
      String nearest = Settings.nearest(path.toLowerCase(Locale.ROOT), known.keySet());
      onUnknown.accept(
          new ConfigException.BadValue(
              value.origin(), path, "there is no such setting; the nearest is " + nearest));
    }
  }

  private static ConfigOrigin origin(String variable) {
    return ConfigOriginFactory.newSimple("environment variable " + variable);
  }
}
