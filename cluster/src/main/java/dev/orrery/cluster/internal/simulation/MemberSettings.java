package dev.orrery.cluster.internal.simulation;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.internal.settings.Settings;
import dev.orrery.internal.settings.Sources;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a simulated cluster's members. Their addresses are made up, and no socket is
 * opened there. Reading settings would cost more than the rest of a short run, so the runs of one
 * test share them. For any thread.
 */
public final class MemberSettings {
  private static final int FIRST_PORT = 2551;
  private static final int MOST_SHARED = 16;
  private static final Map<Config, MemberSettings> SHARED = new ConcurrentHashMap<>();

  /** How members find and reach each other is not the application's choice here. */
  private static final Config UNPLUGGED =
      ConfigFactory.parseString(
          """
          orrery.cluster {
            host = "127.0.0.1", public-host = "", arbiter = "", seeds = [], dns = ""
            tls { cert-file = "", key-file = "", ca-file = "" }
          }
          """);

  private static volatile @Nullable Loaded loaded;

  /** What the settings' sources gave while the library's own cache held this. */
  private record Loaded(Config cached, Config config) {}

  /** One member's, with their defaults. */
  record Own(Config config, ClusterSettings cluster) {
    String name() {
      return config.getString("orrery.node.name");
    }

    /** A member uses the simulated arbiter unless its settings name voters. */
    boolean hasArbiter() {
      return config.getList("orrery.cluster.voters").isEmpty();
    }
  }

  private final Map<Integer, Own> byIndex = new ConcurrentHashMap<>();
  private final Config common;

  private MemberSettings(Config given) {
    common = Settings.resolve(given);
  }

  /** As {@link Sources#load}, but read again only after {@link ConfigFactory#invalidateCaches}. */
  @SuppressWarnings("ReferenceEquality") // The library replaces it then.
  public static Config ofApplication() {
    Config cached = ConfigFactory.defaultReference();
    Loaded last = loaded;
    if (last == null || last.cached != cached) {
      last = new Loaded(cached, Sources.load());
      loaded = last;
    }
    return last.config;
  }

  static MemberSettings of(Config given) {
    if (SHARED.size() > MOST_SHARED) {
      SHARED.clear();
    }
    return SHARED.computeIfAbsent(given, MemberSettings::new);
  }

  Duration patience() {
    return Settings.positive(common, "orrery.testkit.patience");
  }

  /** A member's own settings come before the common ones, and may give it another name. */
  Own member(int index, Config own) {
    return own.isEmpty()
        ? byIndex.computeIfAbsent(index, first -> at(index, named(index)))
        : at(index, Settings.resolve(own.withFallback(named(index))));
  }

  private Config named(int index) {
    return ConfigFactory.parseMap(Map.of("orrery.node.name", nameOf(index))).withFallback(common);
  }

  private static Own at(int index, Config settings) {
    int port = FIRST_PORT + 2 * index;
    Map<String, Integer> ports =
        Map.of(
            "port", port, "public-port", port, "bus-port", port + 1, "public-bus-port", port + 1);
    Config config =
        ConfigFactory.parseMap(ports)
            .atPath("orrery.cluster")
            .withFallback(UNPLUGGED)
            .withFallback(settings);
    return new Own(config, ClusterSettings.from(config));
  }

  static int indexOf(Profile member) {
    return (member.address().port() - FIRST_PORT) / 2;
  }

  private static String nameOf(int index) {
    return "n" + index;
  }
}
