package dev.orrery.cluster.internal.membership;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.DiscoveryStrategyConfig;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.MultiMapConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.spi.MemberAddressProvider;
import dev.orrery.cluster.internal.arbiter.Contacts;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The whole of Hazelcast's configuration. No XML is loaded, because its defaults reach out. */
final class HazelcastSetup {
  private HazelcastSetup() {}

  static Config of(ClusterSettings settings, Optional<Contacts> contacts) {
    Config config = new Config().setClusterName(settings.link().clusterName());
    listen(config, settings);
    discover(config, settings, contacts);
    detectFailures(config, settings);
    restrictClasses(config);
    stayLight(config);
    // The registrations of the plain event bus, as Vert.x expects them.
    config.addMultiMapConfig(
        new MultiMapConfig("__vertx.subs")
            .setValueCollectionType(MultiMapConfig.ValueCollectionType.SET));
    return config;
  }

  private static void listen(Config config, ClusterSettings settings) {
    ServerSocketEndpointConfig member =
        new ServerSocketEndpointConfig()
            .setPort(settings.bind().getPort())
            .setPortAutoIncrement(false)
            .setReuseAddress(true);
    member.setSocketConnectTimeoutSeconds(2);
    // With only a member endpoint there is no client engine, REST or Memcache.
    AdvancedNetworkConfig network =
        config.getAdvancedNetworkConfig().setEnabled(true).setMemberEndpointConfig(member);
    Endpoint advertised = settings.advertised();
    network
        .getMemberAddressProviderConfig()
        .setEnabled(true)
        .setImplementation(
            new Addresses(
                settings.bind(), new InetSocketAddress(advertised.host(), advertised.port())));
    set(config, "socket.bind.any", false);
    set(config, "socket.client.bind", false);
  }

  private static void discover(
      Config config, ClusterSettings settings, Optional<Contacts> contacts) {
    // Phone-home and auto-detection probe cloud metadata addresses, and auto-detection falls back
    // to multicast even when that is off.
    set(config, "phone.home.enabled", false);
    for (JoinConfig join :
        List.of(config.getAdvancedNetworkConfig().getJoin(), config.getNetworkConfig().getJoin())) {
      join.getAutoDetectionConfig().setEnabled(false);
      join.getMulticastConfig().setEnabled(false);
    }
    JoinConfig join = config.getAdvancedNetworkConfig().getJoin();
    if (settings.dns().isPresent() || contacts.isPresent()) {
      set(config, "discovery.enabled", true);
      join.getDiscoveryConfig()
          .addDiscoveryStrategyConfig(
              new DiscoveryStrategyConfig(new Discovery(port -> search(port, settings, contacts))));
    } else {
      join.getTcpIpConfig()
          .setEnabled(true)
          .setMembers(settings.seeds().stream().map(Endpoint::toString).toList());
    }
    set(config, "wait.seconds.before.join", 0);
    set(
        config,
        "max.join.seconds",
        Math.max(settings.joinTimeout().toSeconds(), settings.link().failureTimeout().toSeconds()));
    // Nodes that started apart, or were cut off, find one another again this often.
    set(config, "merge.first.run.delay.seconds", 1);
    set(config, "merge.next.run.delay.seconds", 2);
  }

  private static List<Endpoint> search(
      int port, ClusterSettings settings, Optional<Contacts> contacts) {
    List<Endpoint> found = new ArrayList<>(settings.seeds());
    settings.dns().ifPresent(found::add);
    Endpoint own = new Endpoint(settings.advertised().host(), port);
    contacts.ifPresent(arbiter -> found.addAll(arbiter.find(own)));
    return found;
  }

  private static void detectFailures(Config config, ClusterSettings settings) {
    long failureSeconds = settings.link().failureTimeout().toSeconds();
    set(config, "heartbeat.interval.seconds", 1);
    set(config, "max.no.heartbeat.seconds", failureSeconds);
    // Near the heartbeat limit, a frozen oldest member would split the healthy ones.
    set(config, "mastership.claim.timeout.seconds", 3 * failureSeconds);
    // Mends a member list that was lost on its way; the default is a minute.
    set(config, "member.list.publish.interval.seconds", failureSeconds);
    set(config, "graceful.shutdown.max.wait", failureSeconds);
    set(config, "shutdownhook.enabled", false);
  }

  /** The member port deserializes before it checks anything. An empty list would allow all. */
  private static void restrictClasses(Config config) {
    JavaSerializationFilterConfig filter =
        new JavaSerializationFilterConfig().setDefaultsDisabled(true);
    filter
        .getWhitelist()
        .addPrefixes("com.hazelcast.", "io.vertx.", "java.lang.", "java.util.", "java.math.", "[")
        .addClasses("java.io.IOException", "java.net.ConnectException", "java.net.SocketException");
    config.getSerializationConfig().setJavaSerializationFilterConfig(filter);
    // Compact builds any class by reflection, and a filter replaces its own list of those that are
    // unsafe. Nothing here uses it, and every name begins with the empty prefix.
    JavaSerializationFilterConfig nothing = new JavaSerializationFilterConfig();
    nothing.getBlacklist().addPrefixes("");
    config.getSerializationConfig().getCompactSerializationConfig().setZeroConfigFilter(nothing);
  }

  /** Hazelcast holds only what Vert.x puts there, so it needs few partitions and threads. */
  private static void stayLight(Config config) {
    config.getMetricsConfig().setEnabled(false);
    set(config, "partition.count", 31);
    set(config, "io.thread.count", 1);
    set(config, "event.thread.count", 1);
    set(config, "operation.thread.count", 1);
    set(config, "operation.generic.thread.count", 1);
    // The thread that reads an answer also completes its call.
    set(config, "operation.response.thread.count", 0);
    set(config, "health.monitoring.level", "OFF");
    set(config, "slow.operation.detector.enabled", false);
  }

  private static void set(Config config, String property, Object value) {
    config.setProperty("hazelcast." + property, value.toString());
  }

  /** Spares Hazelcast from choosing among the machine's interfaces. */
  private record Addresses(InetSocketAddress bind, InetSocketAddress advertised)
      implements MemberAddressProvider {
    @Override
    public InetSocketAddress getBindAddress() {
      return bind;
    }

    @Override
    public InetSocketAddress getBindAddress(EndpointQualifier qualifier) {
      return bind;
    }

    @Override
    public InetSocketAddress getPublicAddress() {
      return advertised;
    }

    @Override
    public InetSocketAddress getPublicAddress(EndpointQualifier qualifier) {
      return advertised;
    }
  }
}
