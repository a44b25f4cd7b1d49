package dev.orrery.cluster;

import static com.typesafe.config.ConfigFactory.parseString;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.CallException;
import dev.orrery.Codec;
import dev.orrery.DeadLetter;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import dev.orrery.StreamWriter;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Streams between the members of a simulated cluster, whose n3 has no capabilities. */
class StreamsTest {
  private static final Key<Desk> ENTITY = Key.of("entity", Desk.class);

  sealed interface Desk {}

  /** Answers with what {@link #writer} writes. */
  record Open(Reply<Flow.Publisher<Item>> reply) implements Desk {}

  /** Reads up to so many items, and answers with their numbers. */
  record Read(Flow.Publisher<Item> items, int most, Reply<List<Integer>> reply) implements Desk {}

  record PassOn(Flow.Publisher<Item> items, Handle<Desk> to, Reply<List<Integer>> reply)
      implements Desk {}

  record Abandon(Flow.Publisher<Item> items) implements Desk {}

  record Ping(Reply<String> reply) implements Desk {}

  record Stop() implements Desk {}

  @SuppressWarnings("ArrayRecordComponent") // Items are never compared.
  record Item(int number, byte[] filler) {}

  private StreamWriter<Item> writer = items(100, 0);
  private int written;
  private int writersEnded;
  private Simulation cluster;

  @AfterEach
  void nothingIsLeftInTheTables() {
    try (Simulation ending = cluster) {
      ending.advance(ofSeconds(1));
      assertThat(ending.living()).allMatch(member -> entries(member) == 0);
    }
  }

  @Test
  void aStreamIsAnAnswerAndAFieldAndFlowsStraightToAThirdNode() {
    start("");
    Flow.Publisher<Item> items = open(0, 1);
    writer = items(5_000, 100);
    Flow.Publisher<Item> many = open(0, 1);

    assertThat(read(0, 0, items)).isEqualTo(upTo(100));
    List<Integer> numbers = ask(0, 2, reply -> new PassOn(many, desk(0, 0), reply));
    assertThat(numbers).isEqualTo(upTo(5_000));
  }

  @Test
  void aStreamOutlivesTheNodeThatPassedItOn() {
    start("");
    Flow.Publisher<Item> items = open(2, 1);
    Sink sink = new Sink();
    Key<Read> taker = Key.of("taker", Read.class);
    Service<Read> takes = (context, read) -> read.items.subscribe(sink);
    member(0).node().spawn(Spec.of(Read.class, () -> takes).named(taker));
    member(2).node().lookup(taker).tell(new Read(items, 0, null));
    cluster.advance(ofSeconds(1));
    member(2).crash();
    cluster.advance(ofSeconds(10));

    sink.request(Long.MAX_VALUE);

    assertThat(sink.numbers).isEqualTo(upTo(100));
    assertThat(sink.completed).isTrue();
  }

  @Test
  void aStreamThatComesHomeIsReadThere() {
    start("");
    assertThat(read(0, 1, open(0, 1))).isEqualTo(upTo(100));
    cluster.advance(ofMinutes(1));
  }

  @Test
  void theSourceRunsAheadOfDemandByABoundedNumberOfItems() {
    start("orrery.node.streams.read-ahead = 10");
    Sink sink = subscribe(open(0, 1));
    sink.request(20);

    assertThat(sink.numbers).isEqualTo(upTo(20));
    assertThat(written).isEqualTo(30);
    sink.cancel();
    assertThat(writersEnded).isOne();
  }

  @Test
  void withNoReadAheadTheSourceSeesExactlyTheDemand() {
    start("orrery.node.streams.read-ahead = 0");
    Sink sink = subscribe(open(0, 1));
    assertThat(written).isZero();
    sink.request(1);
    sink.request(2);

    assertThat(written).isEqualTo(3);
    sink.cancel();
  }

  @Test
  void stalledStreamsShareOneBufferAndLeaveRoomForAnother() {
    start("orrery.node.streams.buffer = 1 MiB");
    writer = items(Integer.MAX_VALUE, 1_000);
    List<Sink> stalled = new ArrayList<>(List.of(subscribe(open(0, 1))));
    assertThat(written).isBetween(55, 66);
    while (stalled.size() < 100) {
      stalled.add(subscribe(open(0, 1)));
    }

    assertThat(written * 1_000).isLessThan((1 << 20) + 100 * 5_096);
    writer = items(100, 1_000);
    assertThat(read(0, 0, open(0, 1))).isEqualTo(upTo(100));
    assertThat(this.<String>ask(0, 1, Ping::new)).isEqualTo("pong");
    stalled.forEach(sink -> sink.subscription.cancel());
  }

  @Test
  void streamsThatHaveArrivedWholeHoldTheBufferUntilTheyAreRead() {
    start("orrery.node.streams.buffer = 1 MiB");
    writer = items(50, 1_000);
    List<Sink> unread = new ArrayList<>();
    while (unread.size() < 60) {
      unread.add(subscribe(open(0, 1)));
    }
    assertThat(written * 1_000).isLessThan((1 << 20) + 60 * 5_096);

    unread.forEach(sink -> sink.subscription.request(Long.MAX_VALUE));
    cluster.advance(ofSeconds(5));

    assertThat(unread).allMatch(sink -> sink.completed && sink.numbers.equals(upTo(50)));
    written = 0;
    Sink next = subscribe(open(0, 1));
    assertThat(written).isEqualTo(50);
    next.cancel();
  }

  @Test
  void anErrorWhileAnItemIsWrittenFailsTheStream() {
    start("");
    member(1)
        .node()
        .codec(
            Item.class,
            new Unreadable() {
              @Override
              public byte[] encode(Item item) {
                throw new NoClassDefFoundError("no encoder");
              }
            });

    assertThat(subscribe(open(0, 1)).failure()).hasMessageContaining("no encoder");
    assertThat(writersEnded).isOne();
  }

  @Test
  void aFailureFollowsTheItemsBeforeItAndReadsAsACallsDoes() {
    start("");
    for (int origin : List.of(0, 1)) {
      writer =
          out -> {
            items(3, 0).write(out);
            throw new FileNotFoundException("no ledger");
          };
      Sink sink = subscribe(open(0, origin));
      sink.request(3);

      assertThat(sink.numbers).isEqualTo(upTo(3));
      assertThat(sink.failure().reason()).isEqualTo(Reason.FAILED);
      assertThat(sink.failure().failedWith(IOException.class)).isTrue();
      assertThat(sink.failure()).hasMessageContaining("no ledger");
    }
  }

  @Test
  @SuppressWarnings("UnnecessaryMethodReference") // The stream itself would only be passed on.
  void aFailureKeepsItsClassesThroughAnotherNodesOperator() {
    start("");
    writer =
        out -> {
          throw new FileNotFoundException("no ledger");
        };
    Flow.Publisher<Item> source = open(2, 1);
    Key<Open> relay = Key.of("relay", Open.class);
    Service<Open> wraps = (context, open) -> open.reply.complete(source::subscribe);
    member(2).node().spawn(Spec.of(Open.class, () -> wraps).named(relay));

    Sink sink = subscribe(cluster.await(member(0).node().lookup(relay).ask(Open::new)));

    assertThat(sink.failure().failedWith(IOException.class)).isTrue();
  }

  @Test
  void aLoopThrowsWhatItsStreamFailedWith() {
    start("");
    writer =
        out -> {
          throw new IllegalStateException("no ledger");
        };
    assertThatThrownBy(() -> read(0, 2, open(0, 1))).hasMessageContaining("no ledger");
  }

  @Test
  void anItemThatIsTooLargeFailsTheStreamAndCancelsItsSource() {
    start("");
    writer = items(5, 17 << 20);
    assertThat(subscribe(open(0, 1)).failure().reason()).isEqualTo(Reason.TOO_LARGE);
    assertThat(written).isOne();
    assertThat(writersEnded).isOne();
  }

  @Test
  void anItemThatCannotBeReadFailsTheStreamAndCancelsItsSource() {
    start("");
    member(0).node().codec(Item.class, new Unreadable());
    writer = items(Integer.MAX_VALUE, 0);
    Sink sink = subscribe(open(0, 1));
    sink.request(1);

    assertThat(sink.failure().reason()).isEqualTo(Reason.UNDECODABLE);
    assertThat(writersEnded).isOne();
  }

  @Test
  void aLinksEndFailsTheSubscriberAndCancelsTheSource() {
    start("");
    writer = items(Integer.MAX_VALUE, 0);
    Sink sink = subscribe(open(0, 1));
    sink.request(5);

    cluster.wires().partition(List.of(1), ofSeconds(10));
    cluster.advance(ofSeconds(9));

    assertThat(sink.numbers).isEqualTo(upTo(5));
    assertThat(sink.failure().reason()).isEqualTo(Reason.UNREACHABLE);
    assertThat(writersEnded).isOne();
  }

  @Test
  void aBrokenConnectionLosesNoItem() {
    start("");
    writer = items(3_000, 1_000);
    Flow.Publisher<Item> items = open(0, 1);
    cluster.wires().storm(ofSeconds(3), 0.1, ofMillis(5));

    assertThat(read(0, 0, items)).isEqualTo(upTo(3_000));
    cluster.advance(ofSeconds(5));
  }

  @Test
  void aStreamThatNobodySubscribesToIsFreed() {
    start("");
    Flow.Publisher<Item> items = open(0, 1);
    assertThat(entries(member(1))).isOne();

    cluster.advance(ofSeconds(61));

    assertThat(entries(member(1))).isZero();
    assertThat(written).isZero();
    assertThat(subscribe(items).failure()).hasMessageContaining("streams.subscribe-timeout");
  }

  @Test
  void aSecondSubscriberIsRefusedAndTheFirstGoesOn() {
    start("");
    for (int origin : List.of(0, 1)) {
      Flow.Publisher<Item> items = open(0, origin);
      Sink first = subscribe(items);

      assertThat(subscribe(items).failure()).hasMessageContaining("its one subscriber");
      first.request(100);
      assertThat(first.numbers).isEqualTo(upTo(100));
    }
  }

  @Test
  void anOlderPeerFailsOnlyThatMessageOrAnswer() {
    start("");
    Flow.Publisher<Item> items = open(0, 0);

    assertThatThrownBy(() -> read(0, 3, items))
        .hasMessageContainingAll("UNENCODABLE", "older release", "a stream");
    assertThatThrownBy(() -> open(3, 1)).hasMessageContainingAll("UNENCODABLE", "older release");
    assertThat(this.<String>ask(0, 3, Ping::new)).isEqualTo("pong");
    assertThat(cluster.deadLetters())
        .extracting(DeadLetter::reason)
        .containsOnly(Reason.UNENCODABLE);
    assertThat(read(0, 1, items)).isEqualTo(upTo(100));
  }

  @Test
  void leavingALoopCancelsTheSourceWhichIsNoFailureOfItsService() {
    start("");
    writer = items(Integer.MAX_VALUE, 0);
    Flow.Publisher<Item> items = open(0, 1);

    assertThat(this.<List<Integer>>ask(0, 2, reply -> new Read(items, 7, reply))).hasSize(7);
    cluster.advance(ofSeconds(1));

    assertThat(writersEnded).isOne();
    assertThat(cluster.deadLetters()).isEmpty();
  }

  @Test
  void aReaderThatIsLeftOpenEndsWithItsService() {
    start("");
    writer = items(Integer.MAX_VALUE, 0);
    desk(0, 2).tell(new Abandon(open(0, 1)));
    cluster.advance(ofSeconds(1));
    assertThat(writersEnded).isZero();

    desk(0, 2).tell(new Stop());
    cluster.advance(ofSeconds(1));

    assertThat(writersEnded).isOne();
  }

  @Test
  void aWriterThatIsStoppedFailsItsStreamEvenIfItSwallowsTheStop() {
    start("");
    writer =
        out -> {
          try {
            items(Integer.MAX_VALUE, 0).write(out);
          } catch (CallException swallowed) {
            written = -1;
          }
        };
    Sink sink = subscribe(open(0, 1));
    desk(0, 1).tell(new Stop());
    cluster.advance(ofSeconds(1));
    sink.request(Long.MAX_VALUE);

    assertThat(written).isEqualTo(-1);
    assertThat(sink.failure().reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void anEntityDoesNotPassivateWhileItWritesAndItsNodesLeavingFailsTheStream() {
    start("");
    member(1).entities(ENTITY, id -> spec(), Hosting.anywhere().passivation(ofSeconds(1)));
    writer = items(Integer.MAX_VALUE, 0);
    Handle<Desk> entity = member(0).node().entities(ENTITY).get("ada");
    Sink sink = subscribe(cluster.await(entity.ask(Open::new, ofSeconds(30))));
    cluster.advance(ofSeconds(10));
    sink.request(5_000);
    assertThat(sink.numbers).isEqualTo(upTo(5_000));

    cluster.await(member(1).leave());
    sink.request(Long.MAX_VALUE);

    assertThat(writersEnded).isOne();
    assertThat(sink.failure().reason()).isIn(Reason.STOPPED, Reason.UNREACHABLE);
  }

  @Test
  void aClosingSubscribersNodeFailsItAndCancelsTheSource() {
    start("");
    writer = items(Integer.MAX_VALUE, 0);
    Sink sink = new Sink();
    open(2, 1).subscribe(sink);
    cluster.advance(ofSeconds(1));

    cluster.await(member(2).leave());
    cluster.advance(ofSeconds(1));

    assertThat(sink.failure().reason()).isIn(Reason.STOPPED, Reason.UNREACHABLE);
    assertThat(writersEnded).isOne();
  }

  private void start(String settings) {
    cluster =
        new Simulation(
                1,
                parseString("orrery.cluster.voters = [n0]\n" + settings),
                member -> member.node().spawn(spec().named(key(member.index()))))
            .beforeJoining(
                member -> {
                  if (member.index() == 3) {
                    member.links().withoutCapabilities();
                  }
                })
            .start(4);
  }

  private Spec<Desk> spec() {
    return Spec.<Desk>of(Desk.class, () -> this::serve).on(Dispatcher.sequential());
  }

  private void serve(ServiceContext<Desk> context, Desk message) {
    switch (message) {
      case Open(var reply) -> reply.complete(context.writeStream(writer));
      case Read(var stream, int most, var reply) -> {
        List<Integer> numbers = new ArrayList<>();
        try (StreamReader<Item> items = context.readStream(stream)) {
          for (Item item : items) {
            numbers.add(item.number);
            if (numbers.size() == most) {
              break;
            }
          }
        }
        reply.complete(numbers);
      }
      case PassOn(var items, var to, var reply) -> to.tell(new Read(items, -1, reply));
      case Abandon(var items) -> context.readStream(items).iterator().next();
      case Ping(var reply) -> reply.complete("pong");
      case Stop() -> context.stop();
    }
  }

  private StreamWriter<Item> items(int count, int bytes) {
    return (Consumer<Item> out) -> {
      try {
        for (int i = 0; i < count; i++) {
          out.accept(new Item(i, new byte[bytes]));
          written++;
        }
      } finally {
        writersEnded++;
      }
    };
  }

  private static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  private static Key<Desk> key(int index) {
    return Key.of("desk-" + index, Desk.class);
  }

  private static int entries(SimMember member) {
    return member.node().remoting().entries();
  }

  private SimMember member(int index) {
    return cluster.member(index);
  }

  private Handle<Desk> desk(int from, int at) {
    return member(from).node().lookup(key(at));
  }

  private <R> R ask(int from, int at, Function<Reply<R>, Desk> request) {
    return cluster.await(desk(from, at).ask(request, ofMinutes(1)));
  }

  private Flow.Publisher<Item> open(int from, int at) {
    return ask(from, at, Open::new);
  }

  private List<Integer> read(int from, int at, Flow.Publisher<Item> items) {
    return ask(from, at, reply -> new Read(items, -1, reply));
  }

  private Sink subscribe(Flow.Publisher<Item> items) {
    Sink sink = new Sink();
    items.subscribe(sink);
    cluster.advance(ofMillis(200));
    return sink;
  }

  private static class Unreadable implements Codec<Item> {
    @Override
    public byte[] encode(Item item) {
      return new byte[1];
    }

    @Override
    public Item decode(byte[] bytes) {
      throw new IllegalArgumentException("not an item");
    }
  }

  private final class Sink implements Flow.Subscriber<Item> {
    final List<Integer> numbers = new ArrayList<>();
    Flow.Subscription subscription;
    Throwable failure;
    boolean completed;

    void request(long items) {
      subscription.request(items);
      cluster.advance(ofSeconds(1));
    }

    void cancel() {
      subscription.cancel();
      cluster.advance(ofSeconds(1));
    }

    CallException failure() {
      assertThat(completed).isFalse();
      assertThat(failure).isInstanceOf(CallException.class);
      return (CallException) failure;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
    }

    @Override
    public void onNext(Item item) {
      numbers.add(item.number);
    }

    @Override
    public void onError(Throwable thrown) {
      failure = thrown;
    }

    @Override
    public void onComplete() {
      completed = true;
    }
  }
}
