package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Key;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;

/** The admin port of a very full node. It prints how long each request took. */
class MillionServicesDrill {
  private static final Service<String> IDLE = (context, message) -> {};

  @Test
  void aMillionServicesCanBePagedRankedAndCounted() {
    try (Cluster cluster = Cluster.join(ConfigFactory.empty());
        Ports ports = new Ports()) {
      Http admin = ports.open(cluster);
      Spec<String> spec = Spec.of(String.class, () -> IDLE);
      for (int i = 0; i < 1_000_000; i++) {
        cluster.node().spawn(spec);
      }
      cluster.node().spawn(spec.named(Key.of("needle", String.class)));

      assertThat(timed(admin, "/api/services").json().getJsonArray("services")).hasSize(100);
      assertThat(timed(admin, "/api/services?after=900000").json().getJsonArray("services"))
          .hasSize(100);
      assertThat(timed(admin, "/api/services?contains=needle").json().getJsonArray("services"))
          .hasSize(1);
      assertThat(timed(admin, "/api/top").json().getJsonArray("services")).hasSize(20);
      assertThat(timed(admin, "/api/search?text=NEEDLE").json().getJsonArray("services"))
          .hasSize(1);
      assertThat(timed(admin, "/api/search?text=string").json().getBoolean("more")).isTrue();
      assertThat(timed(admin, "/api/health").json().getJsonArray("busiest")).isNotEmpty();
      eventually(
          () -> assertThat(timed(admin, "/metrics").body()).contains("orrery_services 1000001.0"));
    }
  }

  /** The third of three requests, so that loading classes is not what is printed. */
  private static Http.Response timed(Http admin, String path) {
    admin.get(path);
    admin.get(path);
    long start = System.nanoTime();
    Http.Response response = admin.get(path);
    System.out.printf("%s took %d ms%n", path, (System.nanoTime() - start) / 1_000_000);
    return response;
  }

  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(PATIENCE).untilAsserted(assertion);
  }
}
