package dev.orrery.spring.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.Journal;
import io.micrometer.core.instrument.binder.MeterBinder;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.LazyInitializationExcludeFilter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** A node for each application context. */
@AutoConfiguration(before = ApplicationAvailabilityAutoConfiguration.class)
public final class OrreryAutoConfiguration {
  private static final String DATA_SOURCE_ARBITER = "orrery.spring.data-source-arbiter";
  private static final String HEALTH_ENABLED = "management.health.orrery.enabled";

  OrreryAutoConfiguration() {}

  @Bean
  static LazyInitializationExcludeFilter orreryEagerBeans() {
    return LazyInitializationExcludeFilter.forBeanTypes(
        Handle.class, Entities.class, AdminPort.class);
  }

  @Bean
  SpringSettings orrerySettings(Environment environment) {
    return SpringSettings.from(environment);
  }

  /** After migrations, since Flyway refuses a schema that has tables which it did not make. */
  @Bean
  @ConditionalOnMissingBean
  @DependsOnDatabaseInitialization
  Cluster orreryCluster(SpringSettings settings, ObjectProvider<DataSource> sources) {
    Libraries.check();
    Config config = settings.config();
    if (!settings.has(DATA_SOURCE_ARBITER) || !config.getBoolean(DATA_SOURCE_ARBITER)) {
      return Cluster.join(config);
    }
    DataSource source = sources.getIfUnique();
    if (source == null) {
      throw new ConfigException.BadValue(
          DATA_SOURCE_ARBITER, "it needs one DataSource bean, or a primary one");
    }
    return Cluster.join(config, source);
  }

  @Bean(destroyMethod = "")
  @ConditionalOnMissingBean
  Node orreryNode(Cluster cluster) {
    return cluster.node();
  }

  /** Lazy, so that an application with no durable service gets no tables. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  @DependsOnDatabaseInitialization
  Journal orreryJournal(SpringSettings settings, ObjectProvider<DataSource> sources) {
    DataSource source = settings.has("orrery.durable.url") ? null : sources.getIfAvailable();
    return source == null
        ? Journal.open(settings.config())
        : Journal.open(source, settings.config());
  }

  @Bean
  HostedServices orreryServices(
      Cluster cluster, ObjectProvider<Journal> journal, ApplicationContext context) {
    return new HostedServices(cluster, journal::getObject, context.getAutowireCapableBeanFactory());
  }

  @Bean
  UnreadyDelay orreryUnreadyDelay(Node node, ApplicationContext context) {
    return new UnreadyDelay(context, node.config().getDuration("orrery.launcher.unready-delay"));
  }

  /** Only on request, since contexts in one JVM cannot all have the usual port. */
  @Bean
  @ConditionalOnProperty("orrery.admin.port")
  AdminPort orreryAdminPort(Cluster cluster) {
    return AdminPort.open(cluster);
  }

  @Bean
  @ConditionalOnMissingBean(ApplicationAvailability.class)
  NodeAvailability applicationAvailability(Cluster cluster) {
    return new NodeAvailability(cluster);
  }

  @Bean
  MeterBinder orreryMetrics(Cluster cluster) {
    return registry -> cluster.metrics().bindTo(registry);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
  static final class OnBoot4 {
    @Bean
    HealthIndicator orreryHealthIndicator(Cluster cluster) {
      return () -> {
        NodeHealth health = NodeHealth.of(cluster);
        return Health.status(health.status()).withDetails(health.details()).build();
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.actuate.health.HealthIndicator.class)
  @ConditionalOnProperty(name = HEALTH_ENABLED, matchIfMissing = true)
  static final class OnBoot3 {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator orreryHealthContributor(
        Cluster cluster) {
      return () -> {
        NodeHealth health = NodeHealth.of(cluster);
        return org.springframework.boot.actuate.health.Health.status(health.status())
            .withDetails(health.details())
            .build();
      };
    }
  }
}
