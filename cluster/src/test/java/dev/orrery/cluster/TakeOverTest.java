package dev.orrery.cluster;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.TakeOver;
import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.cluster.testkit.TestMember;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What an application sees of take-over. All times are those of the test cluster's clock. */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class TakeOverTest {
  private static final Key<Probe> PROBES = Key.of("probes", Probe.class);
  private static final Key<Probe> AUDITOR = Key.of("auditor", Probe.class);
  private static final List<String> IDS = IntStream.range(0, 24).mapToObj(i -> "p" + i).toList();
  private static final Hosting HOSTING = Hosting.anywhere().shards(16);
  private static final Config LIST = ConfigFactory.parseString("orrery.cluster.voters = [n0]");

  record Probe(Reply<Answer> reply) {}

  record Answer(String node, int calls, long token) {}

  /** Each start and stop, as "id starts on n0". */
  private final List<String> lives = new ArrayList<>();

  private final class Counting implements Service<Probe> {
    private final String id;
    private int calls;

    Counting(String id) {
      this.id = id;
    }

    @Override
    public void onStart(ServiceContext<Probe> context) {
      lives.add(id + " starts on " + context.node().name());
    }

    @Override
    public void receive(ServiceContext<Probe> context, Probe probe) {
      long token = context.fencingToken().orElse(0);
      probe.reply().complete(new Answer(context.node().name(), ++calls, token));
    }

    @Override
    public void onStop(ServiceContext<Probe> context) {
      lives.add(id + " stops on " + context.node().name());
    }
  }

  @Test
  void aFirstNodeAnswersAtOnce() {
    Trial.seeds(
        3,
        seed -> {
          List<CompletableFuture<Answer>> first = new ArrayList<>();
          Consumer<TestMember> setup =
              member -> {
                hostBoth(member);
                for (Handle<Probe> it :
                    List.of(probe(member, "p0"), member.node().lookup(AUDITOR))) {
                  first.add(it.ask(Probe::new, ofMillis(300)).toCompletableFuture());
                }
              };
          try (TestCluster cluster = TestCluster.start(seed, 1, setup)) {
            cluster.leave(0);
            cluster.restart(0);
            assertThat(first).hasSize(4).allMatch(it -> cluster.await(it).calls() == 1);
          }
        });
  }

  @Test
  void entitiesAnswerWithinTwoAndAHalfSecondsOfACrash() {
    eachVictim(
        (cluster, victim) -> {
          cluster.crash(victim);
          assertThat(untilAllAnswer(cluster, (victim + 1) % 3)).isLessThan(ofMillis(2500));
        });
  }

  @Test
  void entitiesAnswerWithinFourSecondsOfAFreezeOrAPartition() {
    List<BiConsumer<TestCluster, Integer>> faults =
        List.of((cluster, victim) -> cluster.freeze(victim, ofSeconds(9)), TestCluster::partition);
    for (BiConsumer<TestCluster, Integer> fault : faults) {
      eachVictim(
          (cluster, victim) -> {
            fault.accept(cluster, victim);
            assertThat(untilAllAnswer(cluster, (victim + 1) % 3)).isLessThan(ofSeconds(4));
          });
    }
  }

  @Test
  void aPauseOfTwoSecondsOfAnyNodeOrOfAllMovesNothingAndFailsNoCall() {
    eachVictim(
        (cluster, victim) -> {
          for (List<Integer> paused : List.of(List.of(victim), List.of(0, 1, 2))) {
            paused.forEach(index -> cluster.freeze(index, ofSeconds(2)));
            assertThat(longestWait(cluster, 0, ofSeconds(3))).isLessThan(ofMillis(2300));
          }
          assertThat(lives).hasSameSizeAs(IDS);
          assertThat(events(cluster, victim)).contains(Event.Kind.SUSPENDED, Event.Kind.RESUMED);
        });
  }

  @Test
  void noCallWaitsASecondWhileANodeLeavesOrJoins() {
    eachVictim(
        (cluster, victim) -> {
          int caller = (victim + 1) % 3;
          SimMember leaver = (SimMember) cluster.member(victim);
          var unused = leaver.leave();
          assertThat(longestWait(cluster, caller, ofSeconds(2))).isLessThan(ofSeconds(1));
          assertThat(leaver.isAlive()).isFalse();
          leaver.simulation().restart(victim);
          assertThat(longestWait(cluster, caller, ofSeconds(2))).isLessThan(ofSeconds(1));
          assertThat(cluster.deadLetters()).isEmpty();
        });
  }

  @Test
  void tenSecondsWithoutTheArbiterHaveNoEffect() {
    eachVictim(
        (cluster, victim) -> {
          cluster.arbiterOutage(ofSeconds(10));
          cluster.advance(ofSeconds(20));
          assertThat(lives).hasSameSizeAs(IDS);
          assertThat(events(cluster, victim)).doesNotContain(Event.Kind.SUSPENDED);
        });
  }

  @Test
  void entitiesThatTheArbitersOutageHasSuspendedResumeWithTheirState() {
    eachVictim(
        (cluster, victim) -> {
          cluster.arbiterOutage(ofSeconds(18));
          cluster.advance(ofSeconds(19));
          assertThat(untilAllAnswer(cluster, victim)).isLessThan(ofSeconds(2));
          cluster.advance(ofSeconds(6));
          assertThat(lives).hasSameSizeAs(IDS);
          assertThat(events(cluster, victim)).contains(Event.Kind.SUSPENDED, Event.Kind.RESUMED);
        });
  }

  @Test
  void minutesWithoutTheArbiterSuspendHostingWhichSaysWhyAndResumes() {
    onThree(
        1,
        this::hostEntities,
        cluster -> {
          cluster.arbiterOutage(ofMinutes(2));
          cluster.advance(ofSeconds(18));
          assertThat(node(cluster, 0).placement().units())
              .filteredOn(unit -> unit.state() == UnitState.SUSPENDED)
              .isNotEmpty()
              .allMatch(unit -> unit.why().contains("the arbiter"));
          assertThat(lives).hasSameSizeAs(IDS);
          assertThat(node(cluster, 0).whyNotReady()).isEmpty();

          cluster.advance(ofSeconds(42));
          assertThatThrownBy(() -> probe(cluster.member(0), "p0").call(Probe::new, ofSeconds(1)))
              .hasMessageContaining("it cannot use the arbiter: the arbiter ");
          cluster.advance(ofSeconds(59));
          assertThat(untilAllAnswer(cluster, 0)).isLessThan(ofSeconds(3));
          assertThat(node(cluster, 0).placement().problems()).isEmpty();
        });
  }

  @Test
  void oneSurvivorOfThreeHostsAgainUnaided() {
    for (boolean singleton : List.of(false, true)) {
      onThree(
          1,
          singleton ? this::hostBoth : this::hostEntities,
          cluster -> {
            cluster.freeze(0, ofMinutes(1));
            cluster.freeze(1, ofMinutes(1));
            cluster.advance(ofSeconds(20));
            assertThat(untilAllAnswer(cluster, 2)).isLessThan(ofSeconds(singleton ? 15 : 5));
            assertThat(node(cluster, 2).events().recent())
                .anyMatch(event -> event.cause().contains("did not answer a challenge"));
          });
    }
  }

  @Test
  void aCallToAReplacedHolderFailsAtOnceAndIsNeverForwarded() {
    eachVictim(
        (cluster, victim) -> {
          TestMember caller = cluster.member((victim + 1) % 3);
          for (String id : IDS) {
            Answer before = probe(caller, id).call(Probe::new);
            if (before.node().equals("n" + victim)) {
              cluster.freeze(victim, ofSeconds(5));
              Instant frozen = cluster.clock().instant();
              assertThatThrownBy(() -> probe(caller, id).call(Probe::new, ofSeconds(30)))
                  .isInstanceOfSatisfying(
                      CallException.class,
                      e -> {
                        assertThat(e.reason()).isEqualTo(Reason.UNREACHABLE);
                        assertThat(e.mayHaveArrived()).isTrue();
                      });
              assertThat(cluster.clock().instant()).isBefore(frozen.plusSeconds(4));
              Answer after = probe(caller, id).call(Probe::new);
              assertThat(after.calls()).isEqualTo(1);
              assertThat(after.token()).isGreaterThan(before.token());

              cluster.advance(ofSeconds(3));
              assertThat(cluster.deadLetters()).anyMatch(it -> it.reason() == Reason.STOPPED);
              assertThat(probe(caller, id).<Answer>call(Probe::new).calls()).isEqualTo(1);
              return;
            }
          }
          throw new AssertionError("No entity was on n" + victim);
        });
  }

  @Test
  void aSingletonThatIsCutOffStopsBeforeItsSuccessorStartsUnlessItIsQuick() {
    for (Hosting hosting : List.of(HOSTING, HOSTING.takeOver(TakeOver.QUICK))) {
      Trial.seeds(
          2,
          seed -> {
            lives.clear();
            try (TestCluster cluster =
                TestCluster.start(seed, 3, it -> it.singleton(AUDITOR, spec("a"), hosting))) {
              cluster.advance(ofSeconds(2));
              cluster.partition(0);
              cluster.advance(ofSeconds(10));
              assertThat(lives).hasSize(3).startsWith("a starts on n0");
              assertThat(lives.indexOf("a stops on n0")).isEqualTo(hosting == HOSTING ? 1 : 2);
            }
          });
    }
  }

  @Test
  void withAListQuickIsAfterStopAndSaysSoOnce() {
    Hosting quick = HOSTING.takeOver(TakeOver.QUICK);
    Consumer<TestMember> setup =
        member -> {
          member.entities(PROBES, this::spec, quick);
          member.singleton(AUDITOR, spec("auditor"), quick);
          assertThatThrownBy(() -> member.node().lookup(AUDITOR).call(Probe::new, ofSeconds(1)))
              .hasMessageContaining("8800 ms; with orrery.cluster.arbiter there is no such wait");
        };
    try (LogLines log = new LogLines();
        TestCluster cluster = TestCluster.start(1, 1, LIST, setup)) {
      assertThat(probe(cluster.member(0), "p0").<Answer>call(Probe::new).token()).isZero();
      assertThat(log.warnings()).filteredOn(line -> line.contains("QUICK needs")).hasSize(1);
    }
  }

  @Test
  void aClosingNodeThatAloneHostsATypeFinishesItsQueuedWork() {
    for (Config config : List.of(ConfigFactory.empty(), LIST)) {
      for (int size : List.of(1, 2)) {
        Consumer<TestMember> setup =
            member -> {
              if (member.self().name().equals("n0")) {
                hostEntities(member);
              }
            };
        try (TestCluster cluster = TestCluster.start(1, size, config, setup)) {
          TestMember only = cluster.member(0);
          List<Answer> done = new ArrayList<>();
          Service<String> work =
              (context, id) -> {
                context.sleep(ofMillis(10));
                done.add(probe(only, id).call(Probe::new));
              };
          Handle<String> worker =
              only.node().spawn(Spec.of(String.class, () -> work).on(Dispatcher.sequential()));
          IntStream.range(0, 20).forEach(job -> worker.tell("p" + job));
          Instant closing = cluster.clock().instant();
          cluster.leave(0);
          assertThat(done).hasSize(20);
          assertThat(cluster.clock().instant()).isBefore(closing.plusSeconds(2));
          assertThat(cluster.deadLetters()).isEmpty();
        }
      }
    }
  }

  private void eachVictim(BiConsumer<TestCluster, Integer> script) {
    onThree(3, this::hostEntities, (cluster, seed) -> script.accept(cluster, (int) (seed % 3)));
  }

  private void onThree(int seeds, Consumer<TestMember> setup, Consumer<TestCluster> script) {
    onThree(seeds, setup, (cluster, seed) -> script.accept(cluster));
  }

  /** Runs the script once there are three voters, and every entity has started. */
  private void onThree(
      int seeds, Consumer<TestMember> setup, BiConsumer<TestCluster, Long> script) {
    Trial.seeds(
        seeds,
        seed -> {
          try (TestCluster cluster = TestCluster.start(seed, 3, setup)) {
            cluster.advance(ofMillis(2000 + Math.floorMod(seed * 833, 2500)));
            lives.clear();
            untilAllAnswer(cluster, 0);
            script.accept(cluster, seed);
          }
        });
  }

  /** Asks each entity afresh every 100 ms, until it has answered. */
  private static Duration untilAllAnswer(TestCluster cluster, int caller) {
    Set<String> answered = new HashSet<>();
    Duration waited = Duration.ZERO;
    while (answered.size() < IDS.size() && waited.toSeconds() < 40) {
      for (String id : IDS) {
        if (!answered.contains(id)) {
          var unused =
              probe(cluster.member(caller), id).ask(Probe::new).thenRun(() -> answered.add(id));
        }
      }
      cluster.advance(ofMillis(100));
      waited = waited.plusMillis(100);
    }
    return waited;
  }

  /** Asks each entity every 100 ms for that long. A call that fails, fails the test. */
  private static Duration longestWait(TestCluster cluster, int caller, Duration length) {
    List<CompletableFuture<Duration>> waits = new ArrayList<>();
    for (long left = length.toMillis(); left > 0; left -= 100) {
      Instant asked = cluster.clock().instant();
      for (String id : IDS) {
        waits.add(
            probe(cluster.member(caller), id)
                .ask(Probe::new)
                .thenApply(answer -> Duration.between(asked, cluster.clock().instant()))
                .toCompletableFuture());
      }
      cluster.advance(ofMillis(100));
    }
    return waits.stream().map(cluster::await).max(Duration::compareTo).orElseThrow();
  }

  private void hostEntities(TestMember member) {
    member.entities(PROBES, this::spec, HOSTING);
  }

  private void hostBoth(TestMember member) {
    hostEntities(member);
    member.singleton(AUDITOR, spec("auditor"), HOSTING);
  }

  private Spec<Probe> spec(String id) {
    return Spec.of(Probe.class, () -> new Counting(id));
  }

  private static Handle<Probe> probe(TestMember member, String id) {
    return member.node().entities(PROBES).get(id);
  }

  private static ClusterNode node(TestCluster cluster, int index) {
    return ((SimMember) cluster.member(index)).cluster();
  }

  private static List<Event.Kind> events(TestCluster cluster, int index) {
    return node(cluster, index).events().recent().stream().map(Event::kind).toList();
  }
}
