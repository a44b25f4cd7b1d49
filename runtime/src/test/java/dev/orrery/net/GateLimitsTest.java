package dev.orrery.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Spec;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.registry.Resident;
import io.vertx.core.internal.VertxInternal;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateLimitsTest extends GateFixture {
  /** Together far more than the kernel's buffers hold. */
  private static final int LINES = 4000;

  private static final String PADDING = " ".repeat(8000);

  @Test
  void aHugeLengthIsCutOffBeforeItsBytesCome() throws Exception {
    Listener listener = Gate.lengthPrefixed(4).listen(node, ANY_PORT, echo(byte[].class));
    Socket other = dial(listener);
    for (String length : new String[] {"ffffffff", "7fffffff", "00010001"}) {
      Socket client = dial(listener);
      client.getOutputStream().write(HexFormat.of().parseHex(length));
      assertThat(readToEnd(client)).isEmpty();
      assertThat(next(endings)).contains("orrery.net.max-frame-size (65536 bytes)");
    }
    write(other, "\0\0\0\1!");
    assertThat(other.getInputStream().readNBytes(5)).endsWith('!');
  }

  @Test
  void aLineMayReachTheLimitButNotPassIt() throws Exception {
    Listener listener = listen("max-frame-size = 5");
    for (String tooLong : new String[] {"123456\n", "1234567"}) {
      Socket client = dial(listener);
      write(client, "12345\r\n");
      assertThat(readLine(client)).isEqualTo("12345");
      write(client, tooLong);
      assertThat(readToEnd(client)).isEmpty();
      assertThat(next(endings)).contains("max-frame-size");
    }
  }

  @Test
  void aClientThatTricklesIsCutOffAndAQuietOneIsNot() throws Exception {
    Listener listener = listen("frame-timeout = 200 ms");
    Socket quiet = dial(listener);
    assertEchoes(quiet);
    trickleUntilCutOff(dial(listener));
    assertThat(next(endings)).contains("frame-timeout");
    assertEchoes(quiet);
  }

  @Test
  void anIdleConnectionIsClosed() throws Exception {
    assertThat(readToEnd(dial(listen("idle-timeout = 100 ms")))).isEmpty();
    assertThat(next(endings)).contains("idle-timeout");
  }

  @Test
  void connectionsPastTheLimitAreRefusedUntilOneEnds() throws Exception {
    Listener listener = listen("max-connections = 1");
    Socket first = dial(listener);
    assertEchoes(first);
    assertThat(readToEnd(dial(listener))).isEmpty();
    assertEchoes(first);
    first.close();
    await().until(() -> listener.connections() == 0);
    assertEchoes(dial(listener));
  }

  @Test
  void aClientThatNeverReadsIsCutOffAndHarmsNoOther() throws Exception {
    BlockingQueue<Handle<String>> outs = new LinkedBlockingQueue<>();
    Listener listener = listenForOuts("write-timeout = 500 ms", outs);
    Socket deaf = dial(listener);
    AtomicInteger sent = new AtomicInteger();
    FutureTask<Void> flood = sendLines(next(outs), sent);
    Socket other = dial(listener);
    assertEchoes(other);

    assertThat(next(endings)).contains(":" + deaf.getLocalPort(), "write-timeout");
    assertThat(flood).failsWithin(PATIENCE_SECONDS, SECONDS);
    assertThat(sent).hasValueLessThan(LINES / 2);
    assertEchoes(other);
    await().until(() -> listener.connections() == 1);
  }

  @Test
  void aSenderIsSlowedToTheClientsPaceAndLosesNothing() throws Exception {
    BlockingQueue<Handle<String>> outs = new LinkedBlockingQueue<>();
    Socket client = dial(listenForOuts("write-timeout = 1 minute", outs));
    AtomicInteger sent = new AtomicInteger();
    FutureTask<Void> flood = sendLines(next(outs), sent);
    awaitStandstill(sent);
    assertThat(sent).hasValueLessThan(LINES / 2);

    var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    for (int i = 0; i < LINES; i++) {
      assertThat(in.readLine()).isEqualTo(i + PADDING);
    }
    assertThat(flood).succeedsWithin(PATIENCE_SECONDS, SECONDS);
  }

  @ParameterizedTest
  @CsvSource({"1, 1 GiB", "1000000, 256 KiB"})
  void readingStopsWhileTheMailboxIsFull(int capacity, String unread) throws Exception {
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    AtomicInteger inOrder = new AtomicInteger();
    Listener listener =
        Gate.lines()
            .limits(limits("max-unread-size = " + unread))
            .listen(
                node,
                ANY_PORT,
                connection -> {
                  Spec<String> slow =
                      serve(
                          String.class,
                          connection,
                          (context, line) -> {
                            context.await(proceed);
                            int number = Integer.parseInt(line.strip());
                            inOrder.compareAndSet(number, number + 1);
                          });
                  return slow.on(Dispatcher.sequential()).mailbox(capacity);
                });
    Socket client = dial(listener);
    AtomicInteger written = new AtomicInteger();
    FutureTask<Void> writer = writeLines(client, written);
    awaitStandstill(written);
    assertThat(written).hasValueLessThan(LINES / 2);

    proceed.complete(null);
    assertThat(writer).succeedsWithin(PATIENCE_SECONDS, SECONDS);
    assertThat(next(endings)).isEqualTo(IN_ORDER);
    assertThat(inOrder).hasValue(LINES);
  }

  @Test
  void aSenderIsSlowedByBytesLongBeforeTheMailboxIsFull() throws Exception {
    BlockingQueue<Handle<String>> outs = new LinkedBlockingQueue<>();
    Socket client =
        dial(listenForOuts("write-timeout = 1 minute, max-unsent-frames = 100000", outs));
    AtomicInteger sent = new AtomicInteger();
    FutureTask<Void> flood = sendLines(next(outs), sent);
    // A sender that only lacks a core stands still too, but with no bytes ahead of it.
    AtomicInteger seen = new AtomicInteger();
    long held =
        await()
            .during(Duration.ofMillis(200))
            .until(
                this::gateBytes,
                bytes -> seen.getAndSet(sent.get()) == sent.get() && bytes >= (256L << 10));
    assertThat(sent).hasValueLessThan(LINES / 2);
    assertThat(held).isBetween(256L << 10, 600L << 10);

    client.close();
    assertThat(flood).failsWithin(PATIENCE_SECONDS, SECONDS);
    await().until(() -> gateBytes() == 0);
  }

  @Test
  void aClientThatSendsAndDoesNotReadIsSlowedAndLosesNothing() throws Exception {
    Socket client = dial(listen("write-timeout = 1 minute"));
    AtomicInteger written = new AtomicInteger();
    FutureTask<Void> writer = writeLines(client, written);
    awaitStandstill(written);
    assertThat(written).hasValueLessThan(LINES / 2);
    assertThat(gateBytes()).isLessThan(1 << 20);

    var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    for (int i = 0; i < LINES; i++) {
      assertThat(in.readLine()).isEqualTo(i + PADDING);
    }
    assertThat(writer).succeedsWithin(PATIENCE_SECONDS, SECONDS);
    await().until(() -> gateBytes() == 0);
  }

  @Test
  void twoGatesThatBothHaveMuchToSayDoNotWaitForEachOther() throws Exception {
    AtomicInteger echoed = new AtomicInteger();
    Connection<String> connection =
        Gate.lines()
            .connect(
                node,
                at(listen("").port()),
                c -> serve(String.class, c, (context, line) -> echoed.incrementAndGet()))
            .toCompletableFuture()
            .get(PATIENCE_SECONDS, SECONDS);
    var unused = sendLines(connection.out(), new AtomicInteger());
    await().until(() -> echoed.get() == LINES);
  }

  @Test
  void whenTheBudgetIsUsedUpTheConnectionFurthestBehindIsCutOff() throws Exception {
    BlockingQueue<Handle<String>> outs = new LinkedBlockingQueue<>();
    Listener listener = listenForOuts("write-timeout = 1 minute, max-unsent-frames = 9999", outs);
    Socket deaf = dial(listener);
    Handle<String> toDeaf = next(outs);
    Socket other = dial(listener);
    long elsewhere = gateAccount().room() - (8 << 20);
    gateAccount().take(elsewhere);

    for (int i = 0; i < LINES; i++) {
      toDeaf.tell(PADDING);
    }
    assertThat(next(endings)).contains(":" + deaf.getLocalPort(), Budget.SETTING);
    assertEchoes(other);
    await().until(() -> gateBytes() == elsewhere);
  }

  @Test
  void itsFramesAreFreedEvenWhileTheEventLoopIsBusy() throws Exception {
    BlockingQueue<Handle<String>> outs = new LinkedBlockingQueue<>();
    var unused = dial(listenForOuts("write-timeout = 1 minute, max-unsent-frames = 9999", outs));
    Handle<String> toDeaf = next(outs);
    gateAccount().take(gateAccount().room() - (8 << 20));
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    try {
      ((VertxInternal) node.vertx())
          .nettyEventLoopGroup()
          .forEach(loop -> loop.execute(released::join));

      for (int i = 0; i < LINES; i++) {
        toDeaf.tell(PADDING);
      }

      assertThat(((Resident<?>) toDeaf).whenStopped()).succeedsWithin(PATIENCE_SECONDS, SECONDS);
    } finally {
      released.complete(true);
    }
    assertThat(next(endings)).contains(Budget.SETTING);
  }

  private Budget.Account gateAccount() {
    return ((LocalNode) node).budget().of(Budget.Use.GATES);
  }

  private long gateBytes() {
    return gateAccount().used();
  }

  private static FutureTask<Void> writeLines(Socket client, AtomicInteger written) {
    return inBackground(
        () -> {
          for (; written.get() < LINES; written.incrementAndGet()) {
            write(client, written + PADDING + "\n");
          }
          client.shutdownOutput();
          return null;
        });
  }

  private Listener listen(String limits) {
    return Gate.lines().limits(limits(limits)).listen(node, ANY_PORT, echo(String.class));
  }

  private Listener listenForOuts(String limits, BlockingQueue<Handle<String>> outs) {
    return Gate.lines()
        .limits(limits("max-unsent-frames = 16, " + limits))
        .listen(
            node,
            ANY_PORT,
            connection -> {
              outs.add(connection.out());
              return echo(String.class).apply(connection);
            });
  }

  private static FutureTask<Void> sendLines(Handle<String> out, AtomicInteger sent) {
    return inBackground(
        () -> {
          for (; sent.get() < LINES; sent.incrementAndGet()) {
            out.send(sent + PADDING).toCompletableFuture().get();
          }
          return null;
        });
  }

  private static FutureTask<Void> inBackground(Callable<Void> work) {
    FutureTask<Void> task = new FutureTask<>(work);
    Thread.startVirtualThread(task);
    return task;
  }

  private static void awaitStandstill(AtomicInteger progress) {
    AtomicInteger seen = new AtomicInteger();
    await()
        .during(Duration.ofMillis(200))
        .until(() -> seen.getAndSet(progress.get()) == progress.get() && seen.get() > 0);
  }
}
