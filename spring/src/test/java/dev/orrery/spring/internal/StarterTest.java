package dev.orrery.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.Projection;
import dev.orrery.spring.Services;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class StarterTest {
  private static final String POSTGRES = "ORRERY_TEST_POSTGRES";
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Key<Ask> GREETER = Key.of("greeter", Ask.class);
  private static final DurableType<Ask, String, Integer> VISITS =
      DurableType.of(Key.of("visits", Ask.class), String.class, Integer.class);

  record Ask(Reply<String> reply) {}

  /** A bean that services write to. */
  static final class Diary {
    final List<String> lines = new CopyOnWriteArrayList<>();
  }

  record Greeter(Diary diary, Node node) implements Service<Ask> {
    @Override
    public void receive(ServiceContext<Ask> context, Ask ask) {
      ask.reply.complete("Hello from " + node.name());
    }
  }

  record Visits(Diary diary, HikariDataSource pool, ApplicationAvailability availability)
      implements DurableService<Ask, String, Integer> {
    @Override
    public Integer initial() {
      return 0;
    }

    @Override
    public Integer apply(Integer visits, String event) {
      return visits + 1;
    }

    @Override
    public void receive(DurableContext<Ask, String, Integer> context, Ask ask) {
      ask.reply.complete("visit " + context.persist("came"));
    }

    @Override
    public void onStop(DurableContext<Ask, String, Integer> context) {
      diary.lines.add(availability.getReadinessState() + ", pool open: " + pool.isRunning());
    }
  }

  @ImportAutoConfiguration(OrreryAutoConfiguration.class)
  static class Plain {
    @Bean
    Handle<Ask> greeter(Services services) {
      return services.singleton(
          GREETER, Spec.of(Ask.class, services.factory(Greeter.class)), Hosting.anywhere());
    }
  }

  static class Durable extends Plain {
    @Bean
    Diary diary() {
      return new Diary();
    }

    @Bean
    HikariDataSource pool(@Value("${database}") String url) {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(url);
      pool.setAutoCommit(false); // As applications with JPA often have it.
      return pool;
    }

    @Bean
    Entities<Ask> visits(Services services) {
      return services.entities(VISITS, Visits.class, Hosting.anywhere().shards(2));
    }

    @Bean
    Handle<Projection> guests(Services services, Journal journal, Diary diary) {
      return services.singleton(
          Key.of("guests", Projection.class),
          journal.projection("guests", VISITS, (sql, stored) -> diary.lines.add(stored.id())),
          Hosting.anywhere());
    }
  }

  @TempDir Path folder;

  private String database;

  @BeforeEach
  void useSqlite() {
    database = "jdbc:sqlite:" + folder.resolve("shared.db");
  }

  @Test
  @EnabledIfEnvironmentVariable(named = POSTGRES, matches = ".+")
  void theDataSourceMayBePostgres() throws SQLException {
    String server = System.getenv(POSTGRES);
    String schema = "spring_" + UUID.randomUUID().toString().replace("-", "");
    database = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
    try (Connection connection = DriverManager.getConnection(server);
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE SCHEMA " + schema);
      try {
        twoContextsFormAClusterOnOneDataSourceAndOneTakesOverFromTheOther();
      } finally {
        sql.execute("DROP SCHEMA " + schema + " CASCADE");
      }
    }
  }

  @Test
  void twoContextsFormAClusterOnOneDataSourceAndOneTakesOverFromTheOther() {
    try (ConfigurableApplicationContext a = node("a")) {
      Diary diary = a.getBean(Diary.class);
      assertThat(ask(a, GREETER)).isEqualTo("Hello from a");
      assertThat(visit(a)).isEqualTo("visit 1");
      await().atMost(PATIENCE).until(() -> diary.lines.contains("ada"));
      assertThat(a.getBeansOfType(AdminPort.class)).isEmpty();

      try (ConfigurableApplicationContext b =
          node("b", "--spring.main.lazy-initialization=true", "--orrery.admin.port=0")) {
        assertThat(b.getBean(Cluster.class).members()).hasSize(2);
        assertThat(b.getBean(AdminPort.class).port()).isPositive();
        a.close();

        assertThat(ask(b, GREETER)).isEqualTo("Hello from b");
        assertThat(visit(b)).isEqualTo("visit 2");
        Diary last = b.getBean(Diary.class);
        await().atMost(PATIENCE).until(() -> last.lines.contains("ada"));
        b.close();
        assertThat(last.lines).endsWith("REFUSING_TRAFFIC, pool open: true");
      }
    }
  }

  @Test
  void probesHealthAndMetricsFollowTheNode() {
    try (ConfigurableApplicationContext context = node("a")) {
      ApplicationAvailability availability = context.getBean(ApplicationAvailability.class);
      HealthIndicator health = context.getBean(HealthIndicator.class);
      SimpleMeterRegistry registry = new SimpleMeterRegistry();
      context.getBean(MeterBinder.class).bindTo(registry);
      await()
          .atMost(PATIENCE)
          .until(() -> availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC);
      assertThat(health.health().getStatus()).isEqualTo(Status.UP);
      assertThat(registry.get("orrery.members").gauge().value()).isOne();

      context.getBean(Cluster.class).drain();

      await()
          .atMost(PATIENCE)
          .until(() -> availability.getReadinessState() == ReadinessState.REFUSING_TRAFFIC);
      assertThat(availability.getLivenessState()).isEqualTo(LivenessState.CORRECT);
      assertThat(health.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
      assertThat(health.health().getDetails()).containsEntry("reason", "the node is leaving");
    }
  }

  @Test
  void aBeanThatAServiceLacksFailsTheStart() {
    assertThatThrownBy(() -> run(Plain.class)).rootCause().hasMessageContaining("Diary");
  }

  @Test
  void aMisspeltSettingFailsTheStartAndNamesTheNearest() {
    assertThatThrownBy(() -> run(Plain.class, "--orrery.cluster.sedes[0]=a:1"))
        .satisfies(
            e ->
                assertThat(new StartFailures().analyze(e).getDescription())
                    .contains("orrery.cluster.sedes", "the nearest is orrery.cluster.seeds"));
  }

  @Test
  void anArbiterNeedsItsDataSource() {
    assertThatThrownBy(() -> run(Plain.class, "--orrery.spring.data-source-arbiter=true"))
        .rootCause()
        .hasMessageContaining("one DataSource bean");
  }

  private ConfigurableApplicationContext node(String name, String... more) {
    List<String> arguments = new CopyOnWriteArrayList<>(more);
    arguments.add("--orrery.node.name=" + name);
    arguments.add("--orrery.spring.data-source-arbiter=true");
    arguments.add("--database=" + database);
    return run(Durable.class, arguments.toArray(String[]::new));
  }

  private static ConfigurableApplicationContext run(Class<?> application, String... arguments) {
    return new SpringApplicationBuilder(application).bannerMode(Banner.Mode.OFF).run(arguments);
  }

  private static String ask(ConfigurableApplicationContext context, Key<Ask> key) {
    return context.getBean(Node.class).lookup(key).call(Ask::new, PATIENCE);
  }

  private static String visit(ConfigurableApplicationContext context) {
    return context.getBean(Node.class).entities(VISITS.key()).get("ada").call(Ask::new, PATIENCE);
  }
}
