package dev.orrery.spring.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.instance.BuildInfoProvider;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.netty.util.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class SettingsTest {
  @Test
  void yamlAndVariablesKeepTheirNamesBySpringsRulesAndTheLaunchers() throws IOException {
    String yaml =
        """
        secret: a#b $ "c"
        orrery:
          node: {callTimeout: 2s, workers: 3}
          cluster:
            port: 1
            seeds: ["a:1", "b:2"]
            voters: []
            arbiter-password: ${secret}
        """;
    Map<String, Object> variables =
        Map.of(
            "ORRERY_CLUSTER_BUS_PORT", "3",
            "ORRERY_CLUSTER_ROLES", "web, batch",
            "ORRERY_HOST", "10.0.0.1",
            "ORRERY_VOTERS", "a,b,c",
            "ORRERY_TLS_CA_FILE", "ca.pem",
            "ORRERY_PORT", "tcp://10.0.0.2:5701",
            "ORRERY_SERVICE_HOST", "set by Kubernetes");
    StandardEnvironment environment = new StandardEnvironment();
    String system = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(system, new SystemEnvironmentPropertySource(system, variables));
    new YamlPropertySourceLoader()
        .load("application.yaml", new ByteArrayResource(yaml.getBytes(UTF_8)))
        .forEach(environment.getPropertySources()::addLast);
    ConfigurationPropertySources.attach(environment);

    assertThat(SpringSettings.from(environment).config().getConfig("orrery").root().unwrapped())
        .isEqualTo(
            Map.of(
                "node", Map.of("call-timeout", "2s", "workers", "3"),
                "cluster",
                    Map.of(
                        "port",
                        "1",
                        "bus-port",
                        "3",
                        "roles",
                        List.of("web", "batch"),
                        "seeds",
                        List.of("a:1", "b:2"),
                        "voters",
                        List.of("a", "b", "c"),
                        "host",
                        "10.0.0.1",
                        "tls",
                        Map.of("ca-file", "ca.pem"),
                        "arbiter-password",
                        "a#b $ \"c\"")));
  }

  @Test
  void anIdeIsToldOfEverySetting() {
    List<? extends Config> described =
        ConfigFactory.parseResources("META-INF/spring-configuration-metadata.json")
            .getConfigList("properties");

    assertThat(described)
        .filteredOn(setting -> setting.getString("name").equals("orrery.node.call-timeout"))
        .singleElement()
        .matches(setting -> setting.getString("defaultValue").equals("5s"))
        .matches(setting -> setting.getString("description").startsWith("How long ask"));
    assertThat(described)
        .allSatisfy(setting -> assertThat(setting.getString("description")).isNotEmpty())
        .extracting(setting -> setting.getString("name"))
        .contains("orrery.cluster.tls.key-file", "orrery.spring.data-source-arbiter")
        .doesNotContain("orrery.log.level");
  }

  @Test
  void librariesThatAreTooOldAreRefusedWithTheLinesToAdd() {
    assertThatThrownBy(() -> Libraries.check("5.5.0", "4.2.1.Final"))
        .hasMessageContaining("<hazelcast.version>5.7.0</hazelcast.version>")
        .hasMessageNotContaining("netty");
    assertThatThrownBy(() -> Libraries.check("5.10.0", "4.1.135.Final"))
        .hasMessageContaining("ext['netty.version'] = '4.2.")
        .hasMessageNotContaining("hazelcast");
    assertThatNoException().isThrownBy(() -> Libraries.check("6.0.0-BETA-1", "4.2.0.Final"));
  }

  @Test
  void theLinesAndTheBomNameTheVersionsOfThisBuild() throws IOException {
    assertThat(BuildInfoProvider.getBuildInfo().getVersion()).isEqualTo(Libraries.HAZELCAST);
    assertThat(Version.identify().get("netty-transport").artifactVersion())
        .isEqualTo(Libraries.NETTY);
    assertThat(Files.readString(Path.of("../bom/pom.xml")))
        .contains(Libraries.HAZELCAST, Libraries.NETTY);
  }

  @Test
  void theStarterUsesOnlyPublicApi() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Files.readString(file))
                      .doesNotContain("orrery.internal", "cluster.internal"));
    }
  }
}
