package dev.orrery.cluster.internal.arbiter;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import dev.orrery.cluster.internal.settings.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every arbiter does, on the real thing. Each {@link #open} stands for one node. */
abstract class ArbiterContract {
  final String cluster;

  private final List<Arbiter> opened = new ArrayList<>();

  /** The cluster must have no record yet. */
  ArbiterContract(String cluster) {
    this.cluster = cluster;
  }

  abstract Arbiter connect(String cluster) throws Exception;

  final Arbiter open() throws Exception {
    return closeLater(connect(cluster));
  }

  final Arbiter closeLater(Arbiter arbiter) {
    opened.add(arbiter);
    return arbiter;
  }

  @AfterEach
  final void closeArbiters() {
    opened.forEach(Arbiter::close);
  }

  @Test
  void aNewRecordIsEmptyAndEachWriteIsWhatOthersRead() throws Exception {
    Arbiter writer = open();
    Arbiter reader = open();
    assertThat(read(reader)).isEqualTo(Entry.NONE);

    for (int version = 1; version <= 3; version++) {
      Entry entry = new Entry(version, "text " + version);
      assertThat(write(writer, entry)).isEqualTo(entry);
      assertThat(read(reader)).isEqualTo(entry);
    }
  }

  @Test
  void aWriteThatDoesNotFollowTheStoredVersionChangesNothingAndSaysWhatIsStored() throws Exception {
    Arbiter arbiter = open();
    assertThat(write(arbiter, new Entry(2, "too early"))).isEqualTo(Entry.NONE);
    write(arbiter, new Entry(1, "first"));
    Entry stored = write(arbiter, new Entry(2, "second"));

    for (long version : new long[] {1, 2, 4}) {
      assertThat(write(arbiter, new Entry(version, "wrong"))).isEqualTo(stored);
    }
    assertThat(read(open())).isEqualTo(new Entry(2, "second"));
  }

  @Test
  void ofNodesThatWriteAtOnceExactlyOneWinsFromTheVeryFirstWrite() throws Exception {
    List<Arbiter> nodes = List.of(open(), open(), open(), open());

    for (int round = 1; round <= 5; round++) {
      long version = round;
      List<Entry> answers = atOnce(i -> () -> write(nodes.get(i), new Entry(version, "node " + i)));

      assertThat(answers).containsOnly(read(nodes.getFirst()));
      assertThat(answers.getFirst().version()).isEqualTo(version);
    }
  }

  @Test
  void clustersWithDifferentNamesDoNotMeet() throws Exception {
    Arbiter other = closeLater(connect(cluster + "-other"));
    write(open(), new Entry(1, "ours"));

    assertThat(read(other)).isEqualTo(Entry.NONE);
    write(other, new Entry(1, "theirs"));
    assertThat(read(open())).isEqualTo(new Entry(1, "ours"));
  }

  @Test
  void textStaysText() throws Exception {
    Entry entry = new Entry(1, "'); DROP TABLE orrery_arbiter; -- \"\\\n?é🪐".repeat(200));

    write(open(), entry);

    assertThat(read(open())).isEqualTo(entry);
  }

  @Test
  void nodesThatStartTogetherAreAllListed() throws Exception {
    List<Arbiter> nodes = List.of(open(), open(), open(), open());

    atOnce(
        i ->
            () -> {
              new Contacts(nodes.get(i), PATIENCE).awaitListed(address(i));
              return i;
            });

    assertThat(new Contacts(open(), PATIENCE).find(address(0)))
        .containsExactlyInAnyOrder(address(0), address(1), address(2), address(3));
  }

  @Test
  void aClosedArbiterFailsItsCalls() throws Exception {
    Arbiter arbiter = open();
    read(arbiter);
    arbiter.close();

    assertThatThrownBy(() -> get(arbiter.read())).hasMessageEndingWith("is closed");
  }

  static Entry read(Arbiter arbiter) {
    return persistently(arbiter::read);
  }

  static Entry write(Arbiter arbiter, Entry entry) {
    return persistently(() -> arbiter.compareAndSet(entry));
  }

  /** One attempt, which throws the arbiter's own exception. */
  static Entry get(CompletionStage<Entry> stage) {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw (ArbiterException) e.getCause();
    }
  }

  /** On a busy machine any call may time out, and a node then tries again too. */
  private static Entry persistently(Supplier<CompletionStage<Entry>> call) {
    return await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsMatching(e -> e instanceof ArbiterException known && !known.isLasting())
        .until(() -> get(call.get()), entry -> true);
  }

  private static Endpoint address(int node) {
    return new Endpoint("127.0.0.1", 1 + node);
  }

  private static <T> List<T> atOnce(IntFunction<Supplier<T>> work) {
    List<CompletableFuture<T>> running =
        IntStream.range(0, 4)
            .mapToObj(i -> CompletableFuture.supplyAsync(work.apply(i), Thread.ofPlatform()::start))
            .toList();
    return running.stream().map(CompletableFuture::join).toList();
  }
}
