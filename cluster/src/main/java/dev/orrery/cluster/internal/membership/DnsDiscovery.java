package dev.orrery.cluster.internal.membership;

import com.hazelcast.cluster.Address;
import com.hazelcast.config.properties.PropertyDefinition;
import com.hazelcast.logging.ILogger;
import com.hazelcast.spi.discovery.AbstractDiscoveryStrategy;
import com.hazelcast.spi.discovery.DiscoveryNode;
import com.hazelcast.spi.discovery.DiscoveryStrategy;
import com.hazelcast.spi.discovery.DiscoveryStrategyFactory;
import com.hazelcast.spi.discovery.SimpleDiscoveryNode;
import dev.orrery.cluster.internal.settings.Endpoint;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Takes every address of one name as a node. Hazelcast asks at the start and at each attempt to
 * merge. Its Kubernetes plugin is not used, since that also looks for the API server's token.
 */
record DnsDiscovery(Endpoint name) implements DiscoveryStrategyFactory {
  @Override
  public Class<? extends DiscoveryStrategy> getDiscoveryStrategyType() {
    return Lookup.class;
  }

  @Override
  @SuppressWarnings("rawtypes") // As Hazelcast declares it.
  public DiscoveryStrategy newDiscoveryStrategy(
      DiscoveryNode self, ILogger logger, Map<String, Comparable> properties) {
    return new Lookup(name, logger);
  }

  @Override
  public Collection<PropertyDefinition> getConfigurationProperties() {
    return List.of();
  }

  private static final class Lookup extends AbstractDiscoveryStrategy {
    private final Endpoint name;

    Lookup(Endpoint name, ILogger logger) {
      super(logger, Map.of());
      this.name = name;
    }

    @Override
    public Iterable<DiscoveryNode> discoverNodes() {
      return name.resolve().stream()
          .<DiscoveryNode>map(address -> new SimpleDiscoveryNode(new Address(address)))
          .toList();
    }
  }
}
