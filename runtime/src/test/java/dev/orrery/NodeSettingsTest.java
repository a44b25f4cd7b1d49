package dev.orrery;

import static dev.orrery.Outcomes.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "workers, -1",
    "workers, 1.5",
    "workers, many",
    "workers, 1000000",
    "workers, null",
    "tick, 0ms",
    "call-timeout, soon",
    "call-timeout, -1s",
    "max-tasks, 0",
    "stash-capacity, 99999999999",
    "end-with-last-service, perhaps",
    "names.wait, 0s",
    "names, 5",
    "monitor.backlog, 0"
  })
  void aWrongValueIsRefusedByNameBeforeAnyThreadStarts(String setting, String value) {
    String hocon = "orrery.node { name = refused, %s = %s }".formatted(setting, value);

    assertThatExceptionOfType(ConfigException.class)
        .isThrownBy(() -> Node.start(settings(hocon)))
        .withMessageContaining(setting);
    assertThat(Thread.getAllStackTraces().keySet()).noneMatch(t -> t.getName().contains("refused"));
  }

  @Test
  void aMisspeltSettingIsRefusedWithTheNearestRightOne() {
    assertThatExceptionOfType(ConfigException.class)
        .isThrownBy(() -> Node.start(settings("orrery.node.call-timout = 1s")))
        .withMessageContainingAll("orrery.node.call-timout", "orrery.node.call-timeout");
  }

  @Test
  void aConfigNeedsNoDefaultsAndMayHoldTheApplicationsOwnSettings() {
    String hocon = "shop.name = corner, orrery.node.name = ${shop.name}";

    try (Node node = Node.start(ConfigFactory.parseString(hocon))) {
      assertThat(node.name()).isEqualTo("corner");
      assertThat(node.spawn(Step.SPEC).toString()).contains("corner");
    }
  }
}
