package dev.orrery.cluster.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.instance.EndpointQualifier;
import com.hazelcast.internal.nio.Packet;
import com.hazelcast.internal.serialization.impl.ExtraReflectiveCompactSerializationRestrictions;
import com.hazelcast.internal.serialization.impl.HeapData;
import com.hazelcast.internal.serialization.impl.compact.ReflectiveClassFilter;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import io.vertx.core.json.JsonObject;
import io.vertx.core.shareddata.AsyncMap;
import java.io.Serializable;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedCluster.class)
class HazelcastSetupTest {
  record Foreign(String text) implements Serializable {}

  @Test
  void nothingReachesOutAndOnlyTheMemberPortListens() {
    Config config =
        HazelcastSetup.of(ClusterSettings.from(ConfigFactory.defaultReference()), Optional.empty());
    JoinConfig join = config.getAdvancedNetworkConfig().getJoin();

    assertThat(config.getProperties())
        .containsEntry("hazelcast.phone.home.enabled", "false")
        .containsEntry("hazelcast.socket.bind.any", "false");
    assertThat(join.getAutoDetectionConfig().isEnabled()).isFalse();
    assertThat(join.getMulticastConfig().isEnabled()).isFalse();
    assertThat(config.getAdvancedNetworkConfig().getEndpointConfigs())
        .containsOnlyKeys(EndpointQualifier.MEMBER);
  }

  @Test
  void aClassThatIsNotListedIsNotDeserialized(TestCluster cluster) {
    AsyncMap<String, Object> written = map(cluster, 0);
    written.put("json", JsonObject.of("a", 1)).await();
    written.put("foreign", new Foreign("")).await();
    AsyncMap<String, Object> read = map(cluster, 1);

    assertThat(read.get("json").await()).isEqualTo(JsonObject.of("a", 1));
    assertThatThrownBy(() -> read.get("foreign").await())
        .hasStackTraceContaining("Foreign is not allowed");
  }

  @ParameterizedTest
  @ValueSource(classes = {HeapData.class, Packet.class, JsonObject.class, Foreign.class})
  void compactBuildsNoClassByReflection(Class<?> type) {
    Config config =
        HazelcastSetup.of(ClusterSettings.from(ConfigFactory.defaultReference()), Optional.empty());
    ReflectiveClassFilter filter =
        new ReflectiveClassFilter(
            config.getSerializationConfig().getCompactSerializationConfig(),
            ExtraReflectiveCompactSerializationRestrictions.NO_RESTRICTIONS);

    assertThat(filter.isRestricted(type)).isTrue();
  }

  private static AsyncMap<String, Object> map(TestCluster cluster, int node) {
    return cluster.node(node).vertx().sharedData().<String, Object>getAsyncMap("filter").await();
  }
}
