package dev.orrery.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
class RemoteMessagingTest {
  private static final Duration PATIENCE = TestCluster.PATIENCE;
  private static final int LIMIT_BYTES = 16 * 1024 * 1024;

  record Chain(List<Chain> rest) {}

  sealed interface Desk {
    record Add(int number) implements Desk {}

    record Numbers(Reply<List<Integer>> reply) implements Desk {}

    record Where(Reply<String> reply) implements Desk {}

    record Self(Reply<Handle<Desk>> reply) implements Desk {}

    record PassOn(Handle<Desk> next, Reply<String> reply) implements Desk {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Resize(byte[] bytes, int size, Reply<byte[]> reply) implements Desk {}

    record Tangle(Chain chain, Reply<Chain> reply) implements Desk {}

    record Watch(Handle<Desk> other) implements Desk {}

    record Stop() implements Desk {}
  }

  static final class Clerk implements Service<Desk> {
    private final List<Integer> numbers = new ArrayList<>();

    @Override
    public void receive(ServiceContext<Desk> context, Desk message) {
      switch (message) {
        case Desk.Add add -> numbers.add(add.number());
        case Desk.Numbers ask -> ask.reply().complete(List.copyOf(numbers));
        case Desk.Where where -> where.reply().complete(context.node().name());
        case Desk.Self self -> self.reply().complete(context.self());
        case Desk.PassOn pass -> pass.next().tell(new Desk.Where(pass.reply()));
        case Desk.Resize resize -> resize.reply().complete(new byte[resize.size()]);
        case Desk.Tangle tangle -> tangle.reply().complete(endless());
        case Desk.Watch watch ->
            context.watch(
                watch.other(), ended -> new Desk.Add(ended.reason() == Reason.STOPPED ? 1 : -1));
        case Desk.Stop stop -> context.stop();
      }
    }
  }

  private final TestCluster cluster;

  RemoteMessagingTest(TestCluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void tellsAndSendsCrossNodesInOrder() throws Exception {
    Handle<Desk> desk = cluster.node(0).lookup(clerkOn(cluster.node(1)));

    for (int i = 0; i < 50_000; i++) {
      if (i % 1_000 == 0) {
        desk.send(new Desk.Add(i), PATIENCE).toCompletableFuture().get();
      } else {
        desk.tell(new Desk.Add(i));
      }
    }

    assertThat(desk.call(Desk.Numbers::new, PATIENCE)).isEqualTo(upTo(50_000));
  }

  @Test
  void aBurstSentBeforeItsReceiverHasJoinedKeepsItsOrder() {
    Key<Desk> key = freshKey();
    Handle<Desk> desk = cluster.node(0).lookup(key);
    upTo(10_000).forEach(number -> desk.tell(new Desk.Add(number)));

    try (Cluster late = cluster.add("")) {
      late.node().spawn(Spec.of(Desk.class, Clerk::new).named(key));
      IntStream.range(10_000, 20_000).forEach(number -> desk.tell(new Desk.Add(number)));

      assertThat(desk.call(Desk.Numbers::new, PATIENCE)).isEqualTo(upTo(20_000));
    }
  }

  @Test
  void aHandleAndAReplyTravelOnToAThirdNode() {
    Handle<Desk> second = cluster.node(0).lookup(clerkOn(cluster.node(1)));
    Handle<Desk> third =
        cluster.node(0).lookup(clerkOn(cluster.node(2))).call(Desk.Self::new, PATIENCE);

    String answer = second.call(reply -> new Desk.PassOn(third, reply), PATIENCE);

    assertThat(answer).isEqualTo("n2");
  }

  @Test
  void aWatcherHearsOfAStopOnAnotherNode() {
    Handle<Desk> watched =
        cluster.node(0).lookup(clerkOn(cluster.node(1))).call(Desk.Self::new, PATIENCE);
    Handle<Desk> watcher = cluster.node(0).lookup(clerkOn(cluster.node(2)));
    watcher.tell(new Desk.Watch(watched));

    watched.tell(new Desk.Stop());

    await()
        .atMost(PATIENCE)
        .until(() -> watcher.call(Desk.Numbers::new, PATIENCE), List.of(1)::equals);
  }

  @Test
  void aMessageAndAnAnswerOfNearlySixteenMebibytesCross() {
    Handle<Desk> desk = cluster.node(0).lookup(clerkOn(cluster.node(1)));
    int size = LIMIT_BYTES - 1024;

    byte[] answer = desk.call(reply -> new Desk.Resize(new byte[size], size, reply), PATIENCE);

    assertThat(answer.length).isEqualTo(size);
  }

  @Test
  void anOversizedMessageFailsOnlyItself() {
    RemoteMessagingTest.<byte[]>assertFailsAlone(
        cluster,
        reply -> new Desk.Resize(new byte[LIMIT_BYTES + 1], 1, reply),
        Reason.TOO_LARGE,
        "16 MiB");
  }

  @Test
  void anOversizedAnswerFailsOnlyItsCall() {
    RemoteMessagingTest.<byte[]>assertFailsAlone(
        cluster,
        reply -> new Desk.Resize(new byte[0], LIMIT_BYTES + 1, reply),
        Reason.TOO_LARGE,
        "16 MiB");
  }

  @Test
  void anUnencodableMessageFailsOnlyItself() {
    RemoteMessagingTest.<Chain>assertFailsAlone(
        cluster, reply -> new Desk.Tangle(endless(), reply), Reason.UNENCODABLE, "deep");
  }

  @Test
  void anUnencodableAnswerFailsOnlyItsCall() {
    RemoteMessagingTest.<Chain>assertFailsAlone(
        cluster, reply -> new Desk.Tangle(new Chain(List.of()), reply), Reason.UNENCODABLE, "deep");
  }

  @Test
  void anOversizedTellIsADeadLetter() {
    Key<byte[]> key = Key.of(UUID.randomUUID().toString(), byte[].class);
    cluster.node(1).channel(key, 1);
    List<DeadLetter> letters = new CopyOnWriteArrayList<>();
    try (Registration listening = cluster.node(0).onDeadLetter(letters::add)) {
      cluster.node(0).lookup(key).tell(new byte[LIMIT_BYTES + 1]);

      await()
          .atMost(PATIENCE)
          .until(() -> letters.stream().anyMatch(letter -> letter.reason() == Reason.TOO_LARGE));
    }
  }

  @Test
  void thePlainEventBusAndSharedDataStillCrossNodes() throws Exception {
    String address = UUID.randomUUID().toString();
    cluster
        .node(1)
        .vertx()
        .eventBus()
        .<String>consumer(address, message -> message.reply(message.body() + " back"))
        .completion()
        .await(PATIENCE.toSeconds(), SECONDS);
    cluster.node(1).vertx().sharedData().getCounter(address).await().addAndGet(5).await();

    CompletableFuture<Message<String>> answer =
        cluster
            .node(0)
            .vertx()
            .eventBus()
            .<String>request(address, "there and")
            .toCompletionStage()
            .toCompletableFuture();

    assertThat(answer.get().body()).isEqualTo("there and back");
    assertThat(cluster.node(2).vertx().sharedData().getCounter(address).await().get().await())
        .isEqualTo(5);
  }

  private static <R> void assertFailsAlone(
      TestCluster cluster, Function<Reply<R>, Desk> request, Reason reason, String why) {
    Handle<Desk> desk = cluster.node(0).lookup(clerkOn(cluster.node(1)));
    desk.tell(new Desk.Add(0));

    assertThatExceptionOfType(CallException.class)
        .isThrownBy(() -> desk.call(request, PATIENCE))
        .withMessageContaining(why)
        .extracting(CallException::reason)
        .isEqualTo(reason);

    desk.tell(new Desk.Add(1));
    assertThat(desk.call(Desk.Numbers::new, PATIENCE)).isEqualTo(upTo(2));
  }

  private static Chain endless() {
    Chain chain = new Chain(List.of());
    for (int i = 0; i < 2_000; i++) {
      chain = new Chain(List.of(chain));
    }
    return chain;
  }

  static Key<Desk> clerkOn(Node node) {
    Key<Desk> key = freshKey();
    node.spawn(Spec.of(Desk.class, Clerk::new).named(key));
    return key;
  }

  private static Key<Desk> freshKey() {
    return Key.of(UUID.randomUUID().toString(), Desk.class);
  }

  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
