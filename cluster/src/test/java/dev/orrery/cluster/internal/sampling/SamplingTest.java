package dev.orrery.cluster.internal.sampling;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.node.LocalNode;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SamplingTest {
  private static final long SECOND = 1_000_000_000;

  record Ping(boolean last, Reply<String> reply) {}

  private final LocalNode node = (LocalNode) Node.start();
  private final EventLog events = new EventLog(Clock.systemUTC());
  private final Types types = new Types();

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void anEntitysMessagesAndCallsAreCountedOnceThoughItStopsAndStartsAgain() {
    Entities<Ping> carts =
        node.host()
            .entities(
                Key.of("cart", Ping.class),
                id ->
                    Spec.of(
                        Ping.class,
                        () ->
                            (context, ping) -> {
                              ping.reply().complete("pong");
                              if (ping.last()) {
                                context.stop();
                              }
                            }),
                Hosting.anywhere());
    try (Sampler sampler = Sampler.start(node, events)) {
      IntStream.range(0, 60)
          .mapToObj(
              i ->
                  carts.get("" + i % 3).<String>ask(reply -> new Ping(i % 5 == 0, reply), PATIENCE))
          .toList()
          .forEach(answer -> answer.toCompletableFuture().join());

      ServiceType cart = sampler.types().of(Target.of(carts.get("0")));
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                sampler.census();
                assertThat(cart.messages()).isEqualTo(60);
                assertThat(total(cart.calls)).isEqualTo(60);
              });
      assertThat(cart.name).isEqualTo("cart");
    }
  }

  @Test
  void aTypesMessagesGoOnRisingWhenAMailboxsNumbersWrap() {
    ServiceType type = new ServiceType("hot");
    for (long taken = 0; taken <= 10_000_000_000L; taken += 1_000_000_000) {
      type.beginWalk();
      type.walked((int) taken);
      type.endWalk();
      assertThat(type.messages()).isEqualTo(taken);
    }
  }

  @Test
  void aSampleStandsForTheCallsThatWereNotTimed() {
    TypeObserver observer = new TypeObserver(types, events);
    Target<Ping> callee = Target.of(node.lookup(Key.of("somebody", Ping.class)));
    observer.adjustTo(1024);
    int timed = 0;
    for (int i = 0; i < 160_000; i++) {
      Runnable end = observer.calling(callee);
      if (end != null) {
        timed++;
        end.run();
      }
    }

    assertThat(timed).isCloseTo(10_000, withinPercentage(10));
    assertThat(total(types.of(callee).calls)).isEqualTo(16L * timed);
  }

  @Test
  void aBacklogIsTimedUntilItsLastMessageIsTaken() throws InterruptedException {
    CountDownLatch release = new CountDownLatch(1);
    CountDownLatch handled = new CountDownLatch(3);
    Handle<String> slow =
        node.spawn(
            Spec.<String>of(
                    String.class,
                    () ->
                        (context, text) -> {
                          release.await();
                          handled.countDown();
                        })
                .on(Dispatcher.sequential()));
    List.of("a", "b", "c").forEach(slow::tell);
    MailboxWaits waits = new MailboxWaits(node.registry(), types);
    Histogram histogram = types.of(Target.of(slow)).waits;

    waits.round(0, List.of());
    waits.round(4 * SECOND, List.of());
    assertThat(total(histogram)).isZero();
    release.countDown();
    handled.await();
    waits.round(4 * SECOND + SECOND / 10, List.of());

    assertThat(histogram.counts()).containsExactly(1L, 0L, 0L, 0L, 0L, 1L, 0L, 0L, 0L, 0L);
  }

  @Test
  void typesPastTheCapShareOneLabel() {
    for (int i = 0; i < 1000; i++) {
      Handle<Ping> entity = node.entities(Key.of("type" + i, Ping.class)).get("id");
      types.of(types.of(Target.of(entity)), "Message" + i);
    }

    assertThat(types.all())
        .hasSize(Types.MAX_SERVICE_TYPES + 1)
        .extracting(type -> type.name)
        .contains("type0", Types.OTHER);
    assertThat(types.messages()).hasSize(Types.MAX_MESSAGE_TYPES + 1);
  }

  private static long total(Histogram histogram) {
    return histogram.counts().stream().mapToLong(Long::longValue).sum();
  }
}
