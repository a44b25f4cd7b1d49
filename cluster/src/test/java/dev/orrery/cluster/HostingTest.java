package dev.orrery.cluster;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.Terminated;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.UnitState;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Singletons and entities on real nodes. */
@ExtendWith(SharedCluster.class)
class HostingTest {
  private static final int IDS = 60;

  sealed interface Cart {
    record Put(int number) implements Cart {}

    record Where(Reply<String> node) implements Cart {}

    record Ask(Handle<Cart> other, Reply<String> node) implements Cart {}

    record Stop() implements Cart {}
  }

  /** Outside the entities, so that it outlives their moves. */
  private final Map<String, Queue<Integer>> contents = new ConcurrentHashMap<>();

  private Spec<Cart> cart(String id) {
    Queue<Integer> numbers = contents.computeIfAbsent(id, first -> new ConcurrentLinkedQueue<>());
    return Spec.of(
        Cart.class,
        () ->
            (context, message) -> {
              switch (message) {
                case Cart.Put(int number) -> numbers.add(number);
                case Cart.Where(Reply<String> node) -> node.complete(context.node().name());
                case Cart.Ask(Handle<Cart> other, Reply<String> node) ->
                    other.tell(new Cart.Where(node));
                case Cart.Stop() -> context.stop();
              }
            });
  }

  private static String where(Handle<Cart> cart) {
    return cart.call(Cart.Where::new, PATIENCE);
  }

  private static Set<String> hostsOf(Entities<Cart> carts) {
    return IntStream.range(0, IDS)
        .mapToObj(id -> where(carts.get("" + id)))
        .collect(Collectors.toSet());
  }

  @Test
  void entitiesSpreadOverTheirHostsAndEveryNodeReachesTheSameOne(TestCluster nodes) {
    Key<Cart> type = Key.of("spread-carts", Cart.class);
    nodes.get(0).entities(type, this::cart, Hosting.anywhere());
    nodes.get(1).entities(type, this::cart, Hosting.anywhere());
    Entities<Cart> carts = nodes.node(2).entities(type);
    await().atMost(PATIENCE).until(() -> hostsOf(carts).equals(Set.of("n0", "n1")));

    Handle<Cart> seven = nodes.node(0).entities(type).get("7");
    for (String id : List.of("1", "2", "3", "4")) {
      String asked = carts.get(id).call(reply -> new Cart.Ask(seven, reply), PATIENCE);
      assertThat(asked).isEqualTo(where(carts.get("7")));
    }
  }

  @Test
  void aJoinAndALeaveLoseNothingAndOnlyTheLeaveMovesASingleton(TestCluster nodes) {
    Key<Cart> type = Key.of("moving-carts", Cart.class);
    Key<Cart> staying = Key.of("staying-cart", Cart.class);
    Key<Cart> special = Key.of("special-cart", Cart.class);
    Entities<Cart> carts = nodes.get(0).entities(type, this::cart, Hosting.anywhere());
    Handle<Cart> first = nodes.get(0).singleton(staying, cart("staying"), Hosting.anywhere());
    nodes.get(0).singleton(special, cart("special"), Hosting.anywhere().role("gpu"));
    assertThat(where(first)).isEqualTo("n0");

    Queue<DeadLetter> dead = new ConcurrentLinkedQueue<>();
    AtomicBoolean sending = new AtomicBoolean(true);
    try (Registration listening = nodes.node(1).onDeadLetter(dead::add)) {
      CompletableFuture<Integer> rounds =
          CompletableFuture.supplyAsync(
              () -> sendWhile(sending, nodes.node(1).entities(type)), Thread::startVirtualThread);
      try (Cluster joined = nodes.add("orrery.cluster.roles = [gpu]")) {
        joined.node().onDeadLetter(dead::add);
        joined.singleton(staying, cart("staying"), Hosting.anywhere());
        joined.singleton(special, cart("special"), Hosting.anywhere().role("gpu"));
        joined.entities(type, this::cart, Hosting.anywhere());
        await().atMost(PATIENCE).until(() -> hostsOf(carts).size() == 2);
        assertThat(where(first)).isEqualTo("n0");
        assertThat(where(nodes.node(0).lookup(special))).isEqualTo(joined.node().name());
      } finally {
        sending.set(false);
      }
      List<Integer> all = IntStream.range(0, rounds.join()).boxed().toList();
      assertThat(hostsOf(nodes.node(1).entities(type))).containsExactly("n0");
      IntStream.range(0, IDS)
          .forEach(id -> assertThat(List.copyOf(contents.get("" + id))).isEqualTo(all));
      assertThat(dead).noneMatch(letter -> letter.toString().contains("cart"));
    }
  }

  @Test
  void entitiesThatCallEachOtherWhileTheyMoveGetTheirAnswers(TestCluster nodes) {
    Key<Cart> type = Key.of("calling-carts", Cart.class);
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    Service<Cart> caller =
        (context, message) -> {
          if (message instanceof Cart.Ask(Handle<Cart> other, Reply<String> node)) {
            context.await(proceed);
            node.complete(where(other));
          }
        };
    Function<String, Spec<Cart>> specs =
        id ->
            id.equals("caller")
                ? Spec.of(Cart.class, () -> caller).on(Dispatcher.sequential())
                : cart(id);
    // One shard, so the callee cannot move before its caller has finished.
    Hosting hosting = Hosting.anywhere().shards(1);
    try (Cluster joined = nodes.add("orrery.cluster.placement.drain-timeout = 60s")) {
      ClusterNode leaver = (ClusterNode) joined;
      Entities<Cart> carts = leaver.entities(type, specs, hosting);
      String name = where(carts.get("callee"));
      var answer =
          carts.get("caller").<String>ask(r -> new Cart.Ask(carts.get("callee"), r), PATIENCE);
      var drained = leaver.drain();
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  leaver.placement().units().stream()
                      .anyMatch(u -> u.state() == UnitState.DRAINING));
      proceed.complete(null);

      assertThat(answer).succeedsWithin(PATIENCE).isEqualTo(name);
      assertThat(drained).succeedsWithin(PATIENCE);
    }
  }

  /** Many tells are under way at any time; a call after each batch sets the pace. */
  private static int sendWhile(AtomicBoolean sending, Entities<Cart> carts) {
    int round = 0;
    for (; sending.get(); round++) {
      for (int id = 0; id < IDS; id++) {
        carts.get("" + id).tell(new Cart.Put(round));
      }
      where(carts.get("" + round % IDS));
    }
    return round;
  }

  @Test
  void anEntityOnAnotherNodeCanBeWatched(TestCluster nodes) {
    Key<Cart> type = Key.of("watched-carts", Cart.class);
    nodes.get(0).entities(type, this::cart, Hosting.anywhere().shards(1));
    Entities<Cart> carts = nodes.node(1).entities(type);
    Queue<Terminated> ended = new ConcurrentLinkedQueue<>();
    Service<Terminated> watcher =
        new Service<>() {
          @Override
          public void onStart(ServiceContext<Terminated> context) {
            context.watch(carts.get("stays"), terminated -> terminated);
            context.watch(carts.get("stops"), terminated -> terminated);
            carts.get("stops").tell(new Cart.Stop());
          }

          @Override
          public void receive(ServiceContext<Terminated> context, Terminated terminated) {
            ended.add(terminated);
          }
        };
    Handle<Terminated> watching = nodes.node(1).spawn(Terminated.class, () -> watcher);

    await().atMost(PATIENCE).until(() -> !ended.isEmpty());
    assertThat(where(carts.get("stays"))).isEqualTo("n0");
    assertThat(ended).extracting(Terminated::reason).containsExactly(Reason.STOPPED);
    assertThat(ended.element().handle()).isEqualTo(carts.get("stops"));
    nodes.node(1).stop(watching).toCompletableFuture().join();
  }

  @Test
  void aNodeOnItsOwnHostsWithoutAVotersWait() {
    // With that wait, the call could not be answered for over an hour.
    String endless = "orrery.cluster.placement.lease = 1h";
    try (Cluster lone = Cluster.join(ConfigFactory.parseString(endless))) {
      Entities<Cart> carts =
          lone.entities(Key.of("carts", Cart.class), this::cart, Hosting.anywhere());
      assertThat(where(carts.get("1"))).isEqualTo(lone.node().name());
    }
  }
}
