package dev.orrery.durable;

import static dev.orrery.durable.Tally.add;
import static dev.orrery.durable.Tally.run;
import static dev.orrery.durable.Tally.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.Handle;
import dev.orrery.durable.JournalException.Kind;
import dev.orrery.durable.Tally.Added;
import dev.orrery.testkit.Probe;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JournalFaultTest extends OnEachDatabase {
  private static final Duration BACK_OFF = Duration.ofMillis(250);

  private Faults faults;
  private Journal journal;

  @BeforeEach
  void openThroughFaults() {
    faults = new Faults(database);
    journal = closedLater(Journal.open(faults.source(), database.config()));
    faults.commits.set(0);
  }

  @Test
  void appendsThatArriveDuringACommitShareTheNext() throws Exception {
    List<Handle<Tally>> tallies =
        IntStream.range(0, 9).mapToObj(i -> spawn(journal, "t" + i % 8)).toList();
    node.awaitIdle();
    CountDownLatch release = holdNextCommit();
    var first = tallies.get(1).ask(add(1)).toCompletableFuture();
    await().until(() -> faults.commits.get() == 1);

    var threads = new ConcurrentLinkedQueue<Thread>();
    Tally.Script addOne =
        context -> {
          threads.add(Thread.currentThread());
          return context.persist(new Added(1)).total();
        };
    List<CompletableFuture<Boolean>> stored =
        tallies.stream()
            .filter(tally -> !tally.equals(tallies.get(1)))
            .map(
                tally -> tally.ask(run(addOne)).handle((sum, e) -> e == null).toCompletableFuture())
            .toList();
    await().until(() -> threads.stream().filter(JournalFaultTest::awaitsItsCommit).count() == 8);
    release.countDown();

    assertThat(first.join()).isEqualTo(1);
    // Two of the services have one id: the later gets a commit of its own, and loses.
    assertThat(stored.stream().filter(CompletableFuture::join)).hasSize(7);
    assertThat(faults.commits).hasValue(3);
  }

  private static boolean awaitsItsCommit(Thread thread) {
    return List.of(thread.getStackTrace()).toString().contains("Committer.await");
  }

  @Test
  void anOutageOfAnyLengthFailsTheCallsAndThenTheServiceRecovers() {
    Handle<Tally> tally = spawn(journal, "a");
    tally.call(add(1));
    faults.down = true;
    for (int i = 0; i < 30; i++) {
      JournalException failure = failureOf(() -> tally.call(add(100)));
      assertThat(failure.kind()).isEqualTo(Kind.UNAVAILABLE);
      assertThat(failure.mayHaveBeenStored()).isFalse();
      assertThat(failure).hasMessageContaining("tally 'a'").hasMessageContaining("refused");
      node.advance(BACK_OFF);
    }
    faults.down = false;
    assertThat(tally.call(add(2))).isEqualTo(3);
  }

  @Test
  void commitsThatKeepFailingNeverStopTheService() {
    Handle<Tally> tally = spawn(journal, "a");
    for (int i = 0; i < 12; i++) {
      node.advance(BACK_OFF);
      faults.down = true;
      assertThat(failureOf(() -> tally.call(add(100)))).hasMessageContaining("was not stored");
      faults.down = false;
    }
    node.advance(BACK_OFF);
    assertThat(tally.call(add(2))).isEqualTo(2);
  }

  @Test
  void aServiceThatStartsInAnOutageRecoversWithoutAMessage() {
    spawn(journal, "a").call(add(7));
    Probe<Long> started = node.probe(Long.class);
    class Announcing extends Tally.Service {
      @Override
      public void onStart(DurableContext<Tally, Tally.Event, Tally.Sum> context) {
        started.handle().tell(context.state().total());
      }
    }
    faults.down = true;
    node.spawn(journal.spec(Tally.TYPE, "a", Announcing::new));
    node.advance(Duration.ofSeconds(30));
    started.expectNone();
    faults.down = false;
    node.advance(Duration.ofSeconds(30));
    assertThat(started.drain()).containsExactly(7L);
  }

  @Test
  void aCommitIsStoredOnceWhetherItOrItsAnswerWasLost() {
    Handle<Tally> tally = spawn(journal, "a");
    faults.atNextCommits.add(commit -> loseAnswer(commit, () -> {}));
    assertThat(tally.call(add(1))).isEqualTo(1);
    faults.atNextCommits.add(
        commit -> {
          throw Faults.broken();
        });
    assertThat(tally.call(add(2))).isEqualTo(3);
    assertThat(journal.read(Tally.TYPE, 0, 10))
        .extracting(StoredEvent::event)
        .containsExactly(new Added(1), new Added(2));
  }

  @Test
  void anOutcomeThatCannotBeLearnedIsCalledUnknownAndRecoveryFindsIt() {
    Handle<Tally> tally = spawn(journal, "a");
    faults.atNextCommits.add(commit -> loseAnswer(commit, () -> faults.down = true));
    assertThat(failureOf(() -> tally.call(add(5))).mayHaveBeenStored()).isTrue();
    faults.down = false;
    node.advance(BACK_OFF);
    assertThat(tally.call(total())).isEqualTo(5);
  }

  @Test
  void aCommitThatASuccessorHasBuiltOnIsNotCalledAConflict() {
    Journal other = open();
    Handle<Tally> tally = spawn(journal, "a");
    faults.atNextCommits.add(commit -> loseAnswer(commit, () -> spawn(other, "a").call(add(1))));
    assertThat(failureOf(() -> tally.call(add(5))).mayHaveBeenStored()).isTrue();
  }

  @Test
  void aHandlerThatCatchesAFailedCommitCannotGoOnWithItsState() {
    Handle<Tally> tally = spawn(journal, "a");
    node.awaitIdle();
    faults.down = true;
    Tally.Script carryOn =
        context -> {
          try {
            return context.persist(new Added(1)).total();
          } catch (JournalException e) {
            return context.state().total();
          }
        };
    assertThat(failureOf(() -> tally.call(run(carryOn))).kind()).isEqualTo(Kind.UNAVAILABLE);
  }

  @Test
  void aSilentDatabaseFailsCommitsAtTheTimeoutAndQueuedOnesAreWithdrawn() {
    Journal impatient = closedLater(Journal.open(faults.source(), database.config("timeout = 1s")));
    Handle<Tally> sent = spawn(impatient, "sent");
    Handle<Tally> queued = spawn(impatient, "queued");
    node.awaitIdle();
    CountDownLatch release = holdNextCommit();
    var first = CompletableFuture.supplyAsync(() -> failureOf(() -> sent.call(add(1))));
    await().until(faults.atNextCommits::isEmpty);

    assertThat(failureOf(() -> queued.call(add(1))).mayHaveBeenStored()).isFalse();
    assertThat(first.join()).hasMessageContaining("orrery.durable.timeout");
    assertThat(first.join().mayHaveBeenStored()).isTrue();
    release.countDown();
    impatient.close();
    assertThat(spawn(journal, "queued").call(total())).isZero();
  }

  @Test
  void theWriterOutlivesAnError() {
    Journal impatient = closedLater(Journal.open(faults.source(), database.config("timeout = 1s")));
    Handle<Tally> tally = spawn(impatient, "a");
    node.awaitIdle();
    for (int writer = 0; writer < 2; writer++) {
      faults.atNextCommits.add(
          commit -> {
            throw new OutOfMemoryError("for a test");
          });
      assertThat(failureOf(() -> tally.call(add(1))).kind()).isEqualTo(Kind.UNAVAILABLE);
      node.advance(BACK_OFF);
    }
    assertThat(tally.call(add(2))).isEqualTo(2);
  }

  @Test
  void recoveriesTakeTurnsAndOneThatIsStoppedGivesItsPlaceUp() {
    Journal narrow = open("recoveries = 1");
    CountDownLatch release = new CountDownLatch(1);
    class Slow extends Tally.Service {
      @Override
      public Tally.Sum initial() {
        await().until(() -> release.getCount() == 0);
        return super.initial();
      }
    }
    node.spawn(narrow.spec(Tally.TYPE, "slow", Slow::new));
    List<Handle<Tally>> behind =
        IntStream.range(0, 20)
            .mapToObj(i -> node.spawn(narrow.spec(Tally.TYPE, "t" + i, Slow::new)))
            .toList();
    await().until(() -> narrow.store.recoveries().waiting() == 20);
    behind.subList(0, 10).forEach(node::stop);
    release.countDown();
    behind.subList(10, 20).forEach(tally -> assertThat(tally.call(add(1))).isEqualTo(1));
    assertThat(narrow.store.recoveries().waiting()).isZero();
  }

  private CountDownLatch holdNextCommit() {
    CountDownLatch release = new CountDownLatch(1);
    faults.atNextCommits.add(
        commit -> {
          release.await();
          commit.run();
        });
    return release;
  }

  private static void loseAnswer(Faults.Commit commit, Runnable meanwhile) throws Throwable {
    commit.run();
    meanwhile.run();
    throw Faults.broken();
  }
}
