package dev.orrery;

import static dev.orrery.Outcomes.eventually;
import static dev.orrery.Outcomes.failureOf;
import static dev.orrery.Outcomes.resultOf;
import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.vertx.core.Context;
import io.vertx.core.net.NetServer;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChannelTest extends OnTestNode {
  private static final Key<Integer> JOBS = Key.of("jobs", Integer.class);

  private Channel<Integer> holding(int messages) {
    Channel<Integer> channel = node.channel(JOBS, 4096);
    upTo(messages).forEach(channel::tell);
    return channel;
  }

  @ParameterizedTest
  @EnumSource
  void oneReaderGetsABacklogInOrder(Where where) {
    Channel<Integer> channel = holding(1025);
    assertThat(channel.backlog()).isEqualTo(1025);

    channel.read(where.on(node), this::see);

    assertThat(seen.drain()).isEqualTo(upTo(1025));
    assertThat(channel.backlog()).isZero();
  }

  @Test
  void eachMessageOfManyWritersGoesToExactlyOneReader() {
    Channel<Integer> channel = node.channel(JOBS, 16);
    for (Where where : Where.values()) {
      channel.read(where.on(node), this::see);
    }

    for (int writer : upTo(4)) {
      spawn(Where.SEQUENTIAL)
          .tell(
              context ->
                  IntStream.range(writer * 2500, (writer + 1) * 2500)
                      .forEach(i -> context.await(channel.send(i))));
    }

    assertThat(seen.drain().stream().sorted().toList()).isEqualTo(upTo(10_000));
  }

  @Test
  void aBusyReaderDoesNotHoardTheBacklog() {
    Channel<Integer> channel = holding(100);
    try (Stall stall = new Stall()) {
      channel.read(Dispatcher.thread("slow"), job -> stall.hold());
      stall.awaitEntered();

      channel.read(Dispatcher.thread("quick"), this::see);

      assertThat(upTo(99).stream().map(i -> seen.next())).isEqualTo(upTo(100).subList(1, 100));
    }
  }

  @Test
  void aBurstWakesAsManyReadersAsItHasMessages() {
    Channel<Integer> channel = holding(0);
    try (Stall stall = new Stall()) {
      for (int reader : upTo(4)) {
        channel.read(
            Dispatcher.thread("reader-" + reader),
            job -> {
              see(job);
              stall.hold();
            });
      }
      node.awaitIdle();

      upTo(4).forEach(channel::tell);

      assertThat(upTo(4).stream().map(i -> seen.next())).containsExactlyInAnyOrder(0, 1, 2, 3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReaderThatThrowsLosesOnlyThatMessage(Where where) {
    holding(4).read(where.on(node), job -> see(6 / (job - 1)));

    assertThat(seen.drain()).containsExactly(-6, 6, 3);
    assertThat(node.deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.message()).contains(1));
  }

  @ParameterizedTest
  @EnumSource
  void aReaderThatLeavesLeavesTheRestToOthers(Where where) {
    Channel<Integer> channel = holding(10);
    try (Stall stall = new Stall()) {
      Registration leaving = channel.read(where.on(node), job -> stall.hold());
      stall.awaitEntered();
      leaving.close();
    }
    node.awaitIdle();

    channel.read(Dispatcher.workers(), this::see);

    assertThat(seen.drain()).isEqualTo(upTo(10).subList(1, 10));
  }

  @Test
  void aReaderThatLeavesAfterItWasWokenPassesTheMessageOn() {
    Channel<Integer> channel = holding(0);
    Registration leaving = channel.read(Where.THREAD.on(node), job -> see("the one that left"));
    node.awaitIdle();
    try (Stall stall = Stall.of(spawn(Where.THREAD))) {
      channel.tell(7);
      channel.read(Dispatcher.workers(), this::see);
      leaving.close();
    }

    assertThat(seen.drain()).containsExactly(7);
  }

  @Test
  void aFullChannelRefusesTellsAndSlowsSends() {
    Channel<Integer> channel = node.channel(JOBS, 2);
    upTo(3).forEach(channel::tell);
    CompletionStage<Void> send = channel.send(3);
    assertThat(deadReasons()).containsExactly(Reason.MAILBOX_FULL);
    assertThat(send).isNotDone();

    channel.read(Dispatcher.workers(), this::see);

    resultOf(send);
    assertThat(seen.drain()).containsExactly(0, 1, 3);
  }

  @Test
  void aClosedChannelRefusesMessagesAndIsDrainedAfterItsLastOne() {
    Channel<Integer> channel = holding(1);
    channel.close();
    assertThat(failureOf(channel.send(1)).reason()).isEqualTo(Reason.STOPPED);

    try (Stall stall = new Stall()) {
      channel.read(Dispatcher.thread("last"), job -> stall.hold());
      stall.awaitEntered();
      assertThat(channel.drained()).isNotDone();
    }

    resultOf(channel.drained());
    assertThat(node.watch(channel).next().reason()).isEqualTo(Reason.STOPPED);
  }

  @Test
  void aChannelHoldsItsNameUntilItIsClosed() {
    Channel<Integer> first = holding(0);
    node.lookup(JOBS).tell(1);
    assertThat(first.backlog()).isOne();
    assertThatIllegalStateException().isThrownBy(() -> node.channel(JOBS, 1));

    first.close();

    assertThatIllegalArgumentException().isThrownBy(() -> node.channel(JOBS, 0));
    node.channel(JOBS, 1).read(Dispatcher.workers(), this::see);
    node.lookup(JOBS).tell(2);
    assertThat(seen.drain()).containsExactly(2);
  }

  @Test
  void aFloodedChannelStarvesNeitherItsLoopsSocketsNorOtherChannels() throws Exception {
    Context loop = node.vertx().getOrCreateContext();
    CompletableFuture<NetServer> server = new CompletableFuture<>();
    loop.runOnContext(
        ignored ->
            node.vertx()
                .createNetServer()
                .connectHandler(socket -> socket.handler(socket::write))
                .listen(0, "127.0.0.1")
                .onComplete(server::complete, server::completeExceptionally));
    int port = resultOf(server).actualPort();
    AtomicBoolean flooding = new AtomicBoolean(true);
    Channel<Integer> flooded = holding(2000);
    flooded.read(
        Dispatcher.eventLoop(loop),
        job -> {
          if (flooding.get()) {
            flooded.tell(job);
          }
        });

    try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
      client.setSoTimeout(30_000);
      client.getOutputStream().write(42);
      assertThat(client.getInputStream().read()).isEqualTo(42);

      Channel<String> other = node.channel(Key.of("other", String.class), 1);
      other.read(Dispatcher.eventLoop(loop), this::see);
      other.tell("served");
      assertThat(seen.next()).isEqualTo("served");
    } finally {
      flooding.set(false);
    }
  }

  @Test
  void aChannelThreadIsSharedAndEndsAfterItsLastUser() {
    Handle<Step> service = spawn(Where.THREAD);
    Thread thread = inside(service, context -> Thread.currentThread());
    Channel<Integer> channel = holding(1);
    Registration reader = channel.read(Where.THREAD.on(node), job -> see(Thread.currentThread()));
    assertThat(seen.next()).isSameAs(thread);
    assertThat(thread.isVirtual()).isFalse();

    resultOf(node.stop(service));
    channel.tell(1);
    assertThat(seen.next()).isSameAs(thread);

    reader.close();
    eventually().until(() -> !thread.isAlive());
    spawn(Where.THREAD).tell(note("a new thread of that name"));
    assertThat(seen.next()).isEqualTo("a new thread of that name");
  }
}
