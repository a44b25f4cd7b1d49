package dev.orrery.cluster;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Spec;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class EmbeddingTest {
  record Where(Reply<String> reply) {}

  @Test
  void servicesRunOnTheApplicationsVertxAndTheLinksDoNot(TestCluster nodes) {
    Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    Key<Where> key = Key.of("embedded", Where.class);
    Config config = nodes.config("orrery.node.name = embedded");
    try (Cluster cluster = vertx.executeBlocking(() -> Cluster.join(config, vertx)).await()) {
      Node node = cluster.node();
      Context loop = node.vertx().getOrCreateContext();
      Handle<Where> onLoop =
          node.spawn(
              Spec.<Where>of(
                      Where.class,
                      () ->
                          (context, where) ->
                              where.reply.complete("" + (Vertx.currentContext().owner() == vertx)))
                  .on(Dispatcher.eventLoop(loop)));
      assertThat(onLoop.<String>call(Where::new, PATIENCE)).isEqualTo("true");

      node.spawn(where(node).named(key));
      CompletableFuture<String> released = new CompletableFuture<>();
      loop.runOnContext(nothing -> released.join());
      try {
        assertThat(nodes.node(0).lookup(key).<String>call(Where::new, PATIENCE))
            .isEqualTo("embedded");
      } finally {
        released.complete("");
      }
    }
    assertThat(vertx.executeBlocking(() -> "still open").await()).isEqualTo("still open");
    vertx.close().await();
  }

  @Test
  void anApplicationSeesReadinessAndMetricsAndCanDrain(TestCluster nodes) {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Key<Where> key = Key.of("drained", Where.class);
    try (Cluster cluster = nodes.add("orrery.node.name = drained")) {
      cluster.metrics().bindTo(registry);
      Handle<Where> one = cluster.singleton(key, where(cluster.node()), Hosting.anywhere());
      assertThat(one.<String>call(Where::new, PATIENCE)).isEqualTo("drained");
      nodes.get(0).singleton(key, where(nodes.node(0)), Hosting.anywhere());
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(registry.scrape())
                      .contains("orrery_ready 1", "orrery_calls_total{outcome=\"answered\"} 1")
                      .contains("orrery_type_messages_total{type=", "orrery_call_seconds_count{")
                      .doesNotContain("jvm_"));
      assertThat(cluster.whyNotReady()).isEmpty();

      cluster.drain().toCompletableFuture().join();

      assertThat(cluster.whyNotReady()).contains("the node is leaving");
      assertThat(cluster.whyNotAlive()).isEmpty();
      assertThat(one.<String>call(Where::new, PATIENCE)).isEqualTo("n0");
    }
    assertThat(registry.getMeters()).isEmpty();
  }

  private static Spec<Where> where(Node node) {
    return Spec.of(Where.class, () -> (context, where) -> where.reply.complete(node.name()));
  }
}
