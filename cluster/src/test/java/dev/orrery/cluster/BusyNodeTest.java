package dev.orrery.cluster;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static java.time.Duration.ofSeconds;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Lease;
import dev.orrery.internal.service.LeaseGuard;
import dev.orrery.internal.service.ServiceView;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A member whose handlers leave no worker and no virtual thread's carrier free. */
class BusyNodeTest {
  private static final int WORKERS = 2;
  private static final int CARRIERS = Runtime.getRuntime().availableProcessors();

  record Identify(Reply<Handle<Identify>> reply) {}

  private final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private final AtomicInteger busy = new AtomicInteger();

  @Test
  void aLeaseOfOneSecondIsRenewed(@TempDir Path folder) {
    Map<String, Object> settings =
        Map.of(
            "orrery.cluster.arbiter",
            "jdbc:sqlite:" + folder.resolve("cluster.db"),
            "orrery.cluster.port",
            TestCluster.freePort(),
            "orrery.node.workers",
            WORKERS,
            "orrery.node.monitor.stuck-after",
            "1h");
    try (Cluster cluster = Cluster.join(ConfigFactory.parseMap(settings))) {
      LeaseGuard lease = leaseOfAnEntity(cluster.node());
      try {
        occupy(cluster.node(), Dispatcher.workers(), WORKERS, over::join);
        occupy(cluster.node(), Dispatcher.sequential(), CARRIERS, this::spin);
        await().atMost(PATIENCE).until(() -> busy.get() == WORKERS + CARRIERS);

        await()
            .pollDelay(ofSeconds(2))
            .atMost(PATIENCE)
            .until(() -> lease.state() == Lease.State.VALID);
      } finally {
        over.complete(true);
      }
    }
  }

  private static LeaseGuard leaseOfAnEntity(Node node) {
    Service<Identify> service = (context, asked) -> asked.reply().complete(context.self());
    Handle<Identify> entity =
        node.host()
            .entities(
                Key.of("leased", Identify.class),
                id -> Spec.of(Identify.class, () -> service),
                Hosting.anywhere())
            .get("a")
            .call(Identify::new, PATIENCE);
    return new ServiceView((Cell<?>) entity).lease();
  }

  private void occupy(Node node, Dispatcher dispatcher, int threads, Runnable work) {
    Service<String> hog =
        (context, go) -> {
          busy.incrementAndGet();
          work.run();
        };
    for (int i = 0; i < threads; i++) {
      node.spawn(Spec.of(String.class, () -> hog).on(dispatcher)).tell("go");
    }
  }

  private void spin() {
    while (!over.isDone()) {
      Thread.onSpinWait();
    }
  }
}
