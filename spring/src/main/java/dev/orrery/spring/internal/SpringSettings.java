package dev.orrery.spring.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** What Spring's environment says under {@code orrery}, without the defaults. */
record SpringSettings(Config config) {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("orrery");

  static SpringSettings from(Environment environment) {
    Binder binder = Binder.get(environment);
    Map<String, Object> given = new TreeMap<>();
    Set<ConfigurationPropertyName> known = new HashSet<>();
    Config reference =
        ConfigFactory.parseResources(SpringSettings.class.getClassLoader(), "reference.conf");
    for (Map.Entry<String, ConfigValue> setting : reference.withOnlyPath("orrery").entrySet()) {
      String path = setting.getKey();
      known.add(ConfigurationPropertyName.of(path));
      Bindable<?> type =
          setting.getValue().valueType() == ConfigValueType.LIST
              ? Bindable.listOf(String.class)
              : Bindable.of(String.class);
      binder.bind(path, type).ifBound(value -> given.put(path, value));
    }
    Config config = ConfigFactory.parseMap(given, "Spring's environment");
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      // Variables are left out: Kubernetes sets ORRERY_PORT and more for a Service of that name.
      if (source instanceof IterableConfigurationPropertySource names
          && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
        for (ConfigurationPropertyName name : names.filter(ROOT::isAncestorOf)) {
          if (known.stream().noneMatch(setting -> isPartOf(setting, name))) {
            // Passed on for Orrery to refuse, which names the nearest setting.
            String path = name.toString().replaceAll("\\[.*", "");
            String value = binder.bind(name, Bindable.of(String.class)).orElse("");
            config = ConfigFactory.parseMap(Map.of(path, value), source.toString()).withFallback(config);
          }
        }
      }
    }
    return new SpringSettings(config);
  }

  boolean has(String path) {
    return config.hasPath(path);
  }

  private static boolean isPartOf(
      ConfigurationPropertyName setting, ConfigurationPropertyName name) {
    return setting.equals(name) || (setting.isParentOf(name) && name.isLastElementIndexed());
  }
}
