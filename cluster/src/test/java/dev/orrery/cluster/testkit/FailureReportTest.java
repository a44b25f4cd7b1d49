package dev.orrery.cluster.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.internal.simulation.Seeds;
import dev.orrery.net.Gate;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a test cluster says when something is wrong. */
class FailureReportTest {
  private static final Key<Order> KITCHEN = Key.of("kitchen", Order.class);

  record Order(String dish, Reply<String> reply) {}

  @AutoClose private TestCluster cluster = TestCluster.start(77, 2, member -> {});

  /** Starts the kitchen on n1, and gives n0's handle for it. */
  private Handle<Order> kitchen(Service<Order> service) {
    Spec<Order> spec = Spec.of(Order.class, () -> service).on(Dispatcher.sequential());
    cluster.member(1).node().spawn(spec.named(KITCHEN));
    return cluster.member(0).node().lookup(KITCHEN);
  }

  @Test
  void anAwaitThatCannotEndSaysWhoWaitsForWhat() {
    Handle<Order> kitchen = kitchen((context, order) -> context.await(new CompletableFuture<>()));
    cluster.freeze(0, ofSeconds(1));
    kitchen.tell(new Order("soup", null));
    kitchen.tell(new Order("tea", null));

    assertThatThrownBy(() -> cluster.await(new CompletableFuture<>()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "The seed is 77",
            "n0 freezes for 1000 ms",
            "on n1, kitchen (n1/",
            "waits for: await",
            "Order[dish=tea, reply=null] from the test on n0 to name:kitchen waits on n1",
            "handles Order[dish=soup");
  }

  @Test
  void anAwaitLastsAsLongAsTheTimeoutOfTheTestsCall() {
    Handle<Order> kitchen =
        kitchen(
            (context, order) -> {
              context.sleep(ofMinutes(6));
              order.reply().complete("stew");
            });

    CompletionStage<String> dish = kitchen.ask(reply -> new Order("stew", reply), ofHours(1));

    assertThat(cluster.await(dish)).isEqualTo("stew");
  }

  @Test
  void anAssertionInAHandlerFailsTheTest() {
    kitchen((context, order) -> assertThat(order.dish()).isEqualTo("tea"))
        .tell(new Order("soup", null));

    assertThatThrownBy(() -> cluster.advance(ofSeconds(1)))
        .hasMessageContainingAll("\"tea\"", "The seed is 77", "handles Order[dish=soup");
  }

  @Test
  void theTestsCallFailsWhenTheMemberThatItWentThroughCrashes() {
    Handle<Order> kitchen = kitchen((context, order) -> {});
    CompletionStage<Integer> open =
        Stream.generate(
                () ->
                    kitchen.<String>ask(reply -> new Order("tea", reply)).thenApply(String::length))
            .limit(100)
            .reduce((earlier, later) -> later.exceptionallyCompose(failure -> earlier))
            .orElseThrow();

    cluster.crash(0);

    assertThatThrownBy(() -> cluster.await(open))
        .isInstanceOfSatisfying(
            CallException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNREACHABLE))
        .hasMessageContaining("member n0 has crashed")
        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("n0 crashes"));
    assertThatThrownBy(() -> kitchen.<String>call(reply -> new Order("tea", reply)))
        .hasMessageContaining("member n0 has crashed");
  }

  @Test
  void nothingOfACrashedMemberRunsAgainAndItsThreadsEndWithTheCluster() {
    List<String> seen = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    Handle<Order> kitchen =
        kitchen(
            (context, order) -> {
              threads.add(Thread.currentThread());
              seen.add("begun " + order.dish());
              context.sleep(ofSeconds(2));
              seen.add("done " + order.dish());
            });
    kitchen.tell(new Order("soup", null));
    kitchen.tell(new Order("tea", null));
    cluster.advance(ofSeconds(1));

    cluster.crash(1);
    cluster.advance(ofSeconds(10));
    cluster.close();

    assertThat(seen).containsExactly("begun soup");
    assertThat(threads).allSatisfy(thread -> assertThat(thread.join(ofSeconds(60))).isTrue());
  }

  @Test
  void aThreadOfOnesOwnIsReported() throws InterruptedException {
    Handle<Order> kitchen = kitchen((context, order) -> {});

    Thread.ofPlatform().name("mine").start(() -> kitchen.tell(new Order("tea", null))).join();

    assertThatThrownBy(() -> cluster.advance(ofSeconds(1)))
        .hasMessageContainingAll("Thread 'mine'", "No seed can replay that");
  }

  @Test
  void aHandlerThatBlocksOutsideOrreryIsReportedWithItsStack() {
    cluster.close();
    cluster =
        TestCluster.start(
            77, 2, ConfigFactory.parseString("orrery.testkit.patience = 1s"), member -> {});
    CountDownLatch never = new CountDownLatch(1);
    kitchen((context, order) -> never.await()).tell(new Order("tea", null));

    assertThatThrownBy(() -> cluster.advance(ofSeconds(1)))
        .hasMessageContainingAll("A task on n1", "orrery.testkit.patience")
        .hasStackTraceContaining("CountDownLatch.await");
    cluster.close();
    never.countDown();
  }

  @Test
  void aFailureThatDoesNotReplayIsToldApart() {
    AtomicInteger runs = new AtomicInteger();

    assertThatThrownBy(
            () ->
                Seeds.runOne(
                    5,
                    seed -> {
                      try (TestCluster other = TestCluster.start(seed, 2, member -> {})) {
                        other.freeze(0, ofSeconds(runs.incrementAndGet()));
                        throw new AssertionError("wrong");
                      }
                    }))
        .hasMessageContainingAll("Seed 5 fails", "the wall clock", "wrong", "n0 freezes for 1000");
  }

  @Test
  void gatesAndTheAdminPortSayThatTheyAreOut() {
    TestMember member = cluster.member(0);

    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                Gate.lines()
                    .listen(
                        member.node(),
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                        peer -> null))
        .withMessageContaining("no gates");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AdminPort.open(member))
        .withMessageContaining("admin port");
  }

  @Test
  void mistakesInATestNameTheirCause() {
    assertThatThrownBy(() -> cluster.crash(2)).hasMessageContaining("There is no member 2");
    assertThatThrownBy(() -> cluster.restart(0)).hasMessageContaining("n0 is running");
    assertThatThrownBy(() -> cluster.advance(ofSeconds(-1))).hasMessageContaining("negative");
    assertThatThrownBy(() -> TestCluster.start(1, 0, member -> {}))
        .hasMessageContaining("1 or more");
    assertThatThrownBy(
            () -> TestCluster.start(1, 1, ConfigFactory.parseString("orrery.nod = 1"), m -> {}))
        .isInstanceOf(ConfigException.class);
    assertThatThrownBy(() -> TestCluster.start(1, 1, member -> Integer.parseInt("x")))
        .isInstanceOf(NumberFormatException.class);
  }
}
