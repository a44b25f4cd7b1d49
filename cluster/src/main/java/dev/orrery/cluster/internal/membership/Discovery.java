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
import java.util.function.IntFunction;

/**
 * Takes every address of some endpoints as a node. Hazelcast asks at the start, and then on the
 * oldest member at each attempt to merge. Its Kubernetes plugin is not used, since that also looks
 * for the API server's token.
 *
 * @param search gives the endpoints, for this node's own port, which may just have been picked; it
 *     may block
 */
record Discovery(IntFunction<List<Endpoint>> search) implements DiscoveryStrategyFactory {
  @Override
  public Class<? extends DiscoveryStrategy> getDiscoveryStrategyType() {
    return Lookup.class;
  }

  @Override
  @SuppressWarnings("rawtypes") // As Hazelcast declares it.
  public DiscoveryStrategy newDiscoveryStrategy(
      DiscoveryNode self, ILogger logger, Map<String, Comparable> properties) {
    return new Lookup(search, self.getPublicAddress().getPort(), logger);
  }

  @Override
  public Collection<PropertyDefinition> getConfigurationProperties() {
    return List.of();
  }

  private static final class Lookup extends AbstractDiscoveryStrategy {
    private final IntFunction<List<Endpoint>> search;
    private final int port;

    Lookup(IntFunction<List<Endpoint>> search, int port, ILogger logger) {
      super(logger, Map.of());
      this.search = search;
      this.port = port;
    }

    @Override
    public Iterable<DiscoveryNode> discoverNodes() {
      return search.apply(port).stream()
          .flatMap(endpoint -> endpoint.resolve().stream())
          .<DiscoveryNode>map(address -> new SimpleDiscoveryNode(new Address(address)))
          .toList();
    }
  }
}
