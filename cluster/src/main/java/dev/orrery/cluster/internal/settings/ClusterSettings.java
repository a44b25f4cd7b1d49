package dev.orrery.cluster.internal.settings;

import static dev.orrery.cluster.internal.settings.LinkSettings.bad;

import com.typesafe.config.Config;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How this node joins. Each setting is explained in reference.conf.
 *
 * @param advertised the public host and member port; a port of 0 stands for the one that is bound
 * @param advertisedBus the same for the bus
 */
public record ClusterSettings(
    InetSocketAddress bind,
    InetSocketAddress bindBus,
    Endpoint advertised,
    Endpoint advertisedBus,
    List<Endpoint> seeds,
    Optional<Endpoint> dns,
    Optional<ArbiterSettings> arbiter,
    Set<String> roles,
    Duration joinTimeout,
    Optional<Tls> tls,
    LinkSettings link) {

  /**
   * Reads a config that has its defaults, and the files that it names.
   *
   * @throws com.typesafe.config.ConfigException naming the setting that is wrong
   */
  public static ClusterSettings from(Config config) {
    InetAddress host = address(config, "orrery.cluster.host");
    Optional<Tls> tls = Tls.from(config);
    if (!host.isLoopbackAddress()
        && tls.isEmpty()
        && !config.getBoolean("orrery.cluster.allow-plaintext")) {
      throw bad(
          config,
          "orrery.cluster.host",
          host.getHostAddress()
              + " is beyond loopback: set orrery.cluster.tls, or on a network that you trust"
              + " orrery.cluster.allow-plaintext = true");
    }
    int port = port(config, "orrery.cluster.port");
    int busPort = port(config, "orrery.cluster.bus-port");
    if (port != 0 && port == busPort) {
      throw bad(config, "orrery.cluster.bus-port", "must differ from orrery.cluster.port");
    }
    Duration joinTimeout = config.getDuration("orrery.cluster.join-timeout");
    if (joinTimeout.toSeconds() < 1) {
      throw bad(config, "orrery.cluster.join-timeout", "must be at least 1s");
    }
    String publicHost = publicHost(config);
    List<Endpoint> seeds = seeds(config);
    return new ClusterSettings(
        new InetSocketAddress(host, port),
        new InetSocketAddress(host, busPort),
        new Endpoint(publicHost, port(config, "orrery.cluster.public-port")),
        new Endpoint(publicHost, port(config, "orrery.cluster.public-bus-port")),
        seeds,
        dns(config, port, seeds),
        ArbiterSettings.from(config),
        Set.copyOf(config.getStringList("orrery.cluster.roles")),
        joinTimeout,
        tls,
        LinkSettings.from(config));
  }

  /** Whether joining depends on DNS. It looks nothing up itself. */
  public static boolean findsMembersByName(Config config) {
    // An arbiter holds the members' hosts as they give them, and the others are like this one.
    Stream<String> listed =
        config.getString(ArbiterSettings.PATH).isEmpty()
            ? Stream.empty()
            : Stream.of("orrery.cluster.host", "orrery.cluster.public-host").map(config::getString);
    return !config.getString("orrery.cluster.dns").isEmpty()
        || Stream.concat(listed, seeds(config).stream().map(Endpoint::host))
            .anyMatch(host -> host.matches("[^:]*[a-zA-Z][^:]*"));
  }

  private static InetAddress address(Config config, String path) {
    String host = config.getString(path);
    if (host.isBlank()) {
      throw bad(config, path, "is empty");
    }
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw bad(config, path, "\"" + host + "\" is not an address, nor a name that has one");
    }
  }

  private static String publicHost(Config config) {
    boolean given = !config.getString("orrery.cluster.public-host").isEmpty();
    String path = given ? "orrery.cluster.public-host" : "orrery.cluster.host";
    if (address(config, path).isAnyLocalAddress()) {
      throw bad(
          config,
          path,
          "other nodes cannot dial "
              + config.getString(path)
              + ": set orrery.cluster.public-host to this node's own address");
    }
    return config.getString(path).replaceAll("[\\[\\]]", "");
  }

  private static int port(Config config, String path) {
    int port = config.getInt(path);
    if (port < 0 || port > Endpoint.MAX_PORT) {
      throw bad(config, path, "must be from 0 to " + Endpoint.MAX_PORT + ", not " + port);
    }
    return port;
  }

  private static List<Endpoint> seeds(Config config) {
    String path = "orrery.cluster.seeds";
    try {
      return config.getStringList(path).stream().map(Endpoint::parse).distinct().toList();
    } catch (IllegalArgumentException e) {
      throw bad(config, path, String.valueOf(e.getMessage()));
    }
  }

  private static Optional<Endpoint> dns(Config config, int port, List<Endpoint> seeds) {
    String path = "orrery.cluster.dns";
    String name = config.getString(path);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    if (!seeds.isEmpty()) {
      throw bad(config, path, "give either this or orrery.cluster.seeds");
    }
    if (port == 0) {
      throw bad(config, path, "needs orrery.cluster.port, the same on every node");
    }
    if (!name.matches("[\\w.-]+")) {
      throw bad(
          config, path, "\"" + name + "\" is not a DNS name; the port is orrery.cluster.port");
    }
    return Optional.of(new Endpoint(name, port));
  }
}
