package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.settings.Settings;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementSettingsTest {
  private static final Endpoint ADDRESS = new Endpoint("127.0.0.1", 2551);
  private static final Profile SELF = new Profile(new NodeId("b", 1), ADDRESS, ADDRESS, Set.of());

  private static PlacementSettings of(String cluster) {
    Config config = Settings.resolve(ConfigFactory.parseString("orrery.cluster {" + cluster + "}"));
    return PlacementSettings.from(config, ClusterSettings.from(config), SELF);
  }

  @Test
  void theVotersAreTheSeedsInAnyOrderAndSpelling() {
    PlacementSettings settings = of("seeds = [\"localhost:2551\", \"127.0.0.1:2550\"]");
    assertThat(settings.terms())
        .isEqualTo(of("seeds = [\"127.0.0.1:2550\", \"127.0.0.1:2551\"]").terms());
    assertThat(settings.seat()).isEqualTo(1);
  }

  @Test
  void aVoterMayBeNamed() {
    assertThat(of("voters = [c, b, a]").seat()).isEqualTo(1);
    assertThat(of("voters = [a, c]").seat()).isEqualTo(Terms.NO_SEAT);
  }

  @Test
  void aLoneNodeAgreesWithThoseThatNameItAsTheirSeed() {
    assertThat(of("").terms()).isEqualTo(of("seeds = [\"localhost:2551\"]").terms());
  }

  @Test
  void onlyAVoterThatCanHaveNoPredecessorSkipsItsWait() {
    assertThat(of("").waitNanos()).isZero();
    assertThat(of("port = 2551").waitNanos()).isEqualTo(8_800_000_000L);
    assertThat(of("public-port = 2551").waitNanos()).isPositive();
    assertThat(of("voters = [b]").waitNanos()).isPositive();
  }

  @Test
  void withDnsThereAreNoVotersUnlessTheyAreGiven() {
    assertThat(of("dns = nodes, port = 2551").terms().voters()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          voters = [""]                | orrery.cluster.voters
          voters = ["a:99999"]         | orrery.cluster.voters
          placement.lease = 8          | at least 1s
          placement.quick-lease = 1ms  | at least 500ms
          placement.silence = 3        | orrery.cluster.placement.silence
          placement.permit = 2s        | at least 3s
          placement.lease = 400d       | at most 1h
          placement.drain-timeout = 0s | orrery.cluster.placement.drain-timeout
          """)
  void aWrongSettingIsNamed(String setting, String error) {
    assertThatThrownBy(() -> of(setting))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(error);
  }
}
