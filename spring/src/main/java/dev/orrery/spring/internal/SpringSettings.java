package dev.orrery.spring.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyNameAliases;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** What Spring's environment says under {@code orrery}, without the defaults. */
record SpringSettings(Config config) {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("orrery");

  static SpringSettings from(Environment environment) {
    Config reference =
        ConfigFactory.parseResources(SpringSettings.class.getClassLoader(), "reference.conf")
            .withOnlyPath("orrery");
    List<ConfigurationPropertyName> known =
        reference.entrySet().stream().map(it -> ConfigurationPropertyName.of(it.getKey())).toList();
    List<ConfigurationPropertySource> sources = new ArrayList<>();
    Config unknown = ConfigFactory.empty();
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
        // Its unknown names are let be: Kubernetes sets some for a Service named orrery.
        sources.add(withLaunchersNames(source, known));
      } else {
        sources.add(source);
        unknown = unknown.withFallback(unknownIn(source, known));
      }
    }

    Binder binder = new Binder(sources, new PropertySourcesPlaceholdersResolver(environment));
    Map<String, Object> given = new TreeMap<>();
    for (Map.Entry<String, ConfigValue> setting : reference.entrySet()) {
      Bindable<?> type =
          setting.getValue().valueType() == ConfigValueType.LIST
              ? Bindable.listOf(String.class)
              : Bindable.of(String.class);
      binder.bind(setting.getKey(), type).ifBound(value -> given.put(setting.getKey(), value));
    }
    return new SpringSettings(
        unknown.withFallback(ConfigFactory.parseMap(given, "Spring's environment")));
  }

  boolean has(String path) {
    return config.hasPath(path);
  }

  /** The launcher's variables, which the manifests set, leave out {@code CLUSTER_}. */
  private static ConfigurationPropertySource withLaunchersNames(
      ConfigurationPropertySource variables, List<ConfigurationPropertyName> known) {
    ConfigurationPropertyNameAliases aliases = new ConfigurationPropertyNameAliases();
    for (ConfigurationPropertyName name : known) {
      ConfigurationPropertyName brief =
          ConfigurationPropertyName.of(name.toString().replaceFirst("cluster\\.(?!name$)", ""));
      ConfigurationProperty set = variables.getConfigurationProperty(brief);
      // Kubernetes sets ORRERY_PORT to a URL for a Service of that name.
      if (set != null && !set.getValue().toString().matches("|(tcp|udp|sctp)://.*")) {
        aliases.addAliases(brief, name);
      }
    }
    return variables.withAliases(aliases);
  }

  /** They are passed on for Orrery to refuse, which names the nearest setting. */
  private static Config unknownIn(
      ConfigurationPropertySource source, List<ConfigurationPropertyName> known) {
    Config unknown = ConfigFactory.empty();
    if (source instanceof IterableConfigurationPropertySource names) {
      for (ConfigurationPropertyName name : names.filter(ROOT::isAncestorOf)) {
        ConfigurationProperty set = source.getConfigurationProperty(name);
        if (set != null && known.stream().noneMatch(setting -> isPartOf(setting, name))) {
          String path = name.toString().replaceAll("\\[.*", "");
          Map<String, String> entry = Map.of(path, set.getValue().toString());
          unknown = unknown.withFallback(ConfigFactory.parseMap(entry, "" + set.getOrigin()));
        }
      }
    }
    return unknown;
  }

  private static boolean isPartOf(
      ConfigurationPropertyName setting, ConfigurationPropertyName name) {
    return setting.equals(name) || (setting.isParentOf(name) && name.isLastElementIndexed());
  }
}
