package dev.orrery.cluster.internal.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigOriginFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import dev.orrery.internal.settings.Settings;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Merges system properties, environment variables, the file and application.conf, in that rank. */
public final class Sources {
  private static final String FILE_VARIABLE = "ORRERY_CONFIG";

  /** Starts with "orrery" or a slip for it, which would otherwise pass as the application's own. */
  private static final Pattern MEANT_FOR_US = Pattern.compile("(?i)o[re]{2,5}y[._].*");

  /** What Kubernetes injects for a Service named orrery or orrery-*, apart from NAME_PORT. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_.+)?)");

  private static final Pattern SERVICE_URL = Pattern.compile("(tcp|udp|sctp)://.*");

  private final SortedMap<String, ConfigValue> known = known();
  private final Map<String, String> environment;

  public Sources(Map<String, String> environment) {
    this.environment = environment;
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
        (file == null ? ConfigFactory.empty() : parse(file))
            .withFallback(ConfigFactory.defaultApplication());
    Config config =
        Settings.resolve(
            ConfigFactory.defaultOverrides().withFallback(variables()).withFallback(files));
    config.entrySet().forEach(entry -> refuseMisspeltRoot(entry.getKey(), entry.getValue()));
    for (Map.Entry<String, ConfigValue> setting : known.entrySet()) {
      if (setting.getValue().valueType() == ConfigValueType.LIST) {
        config = splitAtCommas(config, setting.getKey());
      }
    }
    return config;
  }

  private static Config parse(Path file) {
    try {
      // The parser would read another encoding as nonsense, and not complain.
      if (Files.readString(file).indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
    } catch (CharacterCodingException e) {
      throw new ConfigException.Generic(file + " is not UTF-8 text; save it as UTF-8", e);
    } catch (NoSuchFileException e) {
      throw new ConfigException.Generic(file.toAbsolutePath() + " does not exist", e);
    } catch (IOException e) {
      throw new ConfigException.Generic(file + " cannot be read: " + e, e);
    }
    return ConfigFactory.parseFile(
        file.toAbsolutePath().toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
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
        throw new ConfigException.Generic(
            "environment variable %s: there is no such setting; the nearest is %s"
                .formatted(name, nearestVariable(name, paths)));
      }
      config = config.withValue(path, from(origin(name), value));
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

  private void refuseMisspeltRoot(String path, ConfigValue value) {
    if (!path.startsWith("orrery.") && MEANT_FOR_US.matcher(path).matches()) {
      String nearest = Settings.nearest(path.toLowerCase(Locale.ROOT), known.keySet());
      throw new ConfigException.BadValue(
          value.origin(), path, "there is no such setting; the nearest is " + nearest);
    }
  }

  private static Config splitAtCommas(Config config, String path) {
    ConfigValue value = config.getValue(path);
    if (!(value.unwrapped() instanceof String text)) {
      return config;
    }
    List<String> items =
        Arrays.stream(text.split(",", -1)).map(String::strip).filter(s -> !s.isEmpty()).toList();
    return config.withValue(path, from(value.origin(), items));
  }

  private static ConfigOrigin origin(String variable) {
    return ConfigOriginFactory.newSimple("environment variable " + variable);
  }

  private static ConfigValue from(ConfigOrigin origin, Object value) {
    return ConfigValueFactory.fromAnyRef(value).withOrigin(origin);
  }
}
