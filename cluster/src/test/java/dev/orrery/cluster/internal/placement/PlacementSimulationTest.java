package dev.orrery.cluster.internal.placement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.cluster.simulation.SimNode;
import dev.orrery.cluster.simulation.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class PlacementSimulationTest {
  private static final int UNITS = Tenancy.SHARDS + 1;
  private static final String SINGLETON = "auditor/0";

  /** Two clocks then differ by just under the tenth that a grant allows for. */
  private static final double DRIFT = 0.045;

  private static final String THREE_VOTERS = "orrery.cluster.voters = [n0, n1, n2]\n";
  private static final Config DEFAULTS =
      Simulation.config(THREE_VOTERS + "orrery.node.names.wait = 30s");

  /** Most faults outlast this lease. */
  private static final String SHORT_LEASE = "orrery.cluster.placement.lease = 2s\n";

  @Test
  void noFaultMakesTwoHoldersAndEveryUnitIsHeldAgainAfterwards() {
    List<Config> configs =
        List.of(
            Simulation.config(SHORT_LEASE + THREE_VOTERS),
            Simulation.config(THREE_VOTERS + "orrery.cluster.placement.lease = 5s"),
            Simulation.config(SHORT_LEASE + "orrery.cluster.voters = [n0]"),
            Simulation.config(SHORT_LEASE + "orrery.cluster.voters = [n0, n1, n2, n3, n4]"));
    Simulation.seeds(40)
        .forEach(
            seed ->
                new Simulation(seed, configs.get(Math.floorMod(seed, 4)), new Tenancy())
                    .drift(DRIFT)
                    .run(3 + Math.floorMod(seed, 5), ofSeconds(40)));
  }

  @Test
  void clocksThatDriftPastTheMarginAreCaught() {
    Config config = Simulation.config(SHORT_LEASE + THREE_VOTERS);
    assertThatThrownBy(
            () -> {
              for (long seed = 1; seed <= 100; seed++) {
                new Simulation(seed, config, new Tenancy()).drift(0.7).run(5, ofSeconds(40));
              }
            })
        .hasMessageContaining("two holders of a lease");
  }

  @Test
  void growingToSevenAndShrinkingToThreeLosesAndReordersNothing() {
    withThreeNodes(
        8,
        (simulation, tenancy) -> {
          Map<String, SimNode> before = tenancy.holders();
          List<SimNode> added = new ArrayList<>();
          for (int i = 3; i < 7; i++) {
            added.add(simulation.start("n" + i));
            simulation.time().run(simulation.time().upTo(ofSeconds(2)));
          }
          simulation.time().run(ofSeconds(4));
          assertThat(tenancy.holders()).hasSize(UNITS).isNotEqualTo(before);
          assertThat(tenancy.terms).filteredOn(term -> term.unit().equals(SINGLETON)).hasSize(1);
          tenancy
              .holders()
              .forEach(
                  (unit, node) ->
                      assertThat(node == before.get(unit) || added.contains(node)).isTrue());

          for (SimNode node : added) {
            node.execute(node::leave);
            simulation.time().run(simulation.time().upTo(ofMillis(200)));
          }
          assertNothingLost(simulation, tenancy);
          assertThat(simulation.living()).hasSize(3);
          assertThat(tenancy.holders()).isEqualTo(before);
        });
  }

  @Test
  void aRollingRestartOfTheVotersLosesNothing() {
    withThreeNodes(
        4,
        (simulation, tenancy) -> {
          for (SimNode old : simulation.living()) {
            old.execute(old::leave);
            simulation.time().run(ofSeconds(2));
            assertThat(old.isAlive()).isFalse();
            ClusterPlacer fresh = tenancy.placers.get(simulation.start(old.profile().name()));
            simulation.time().run(ofSeconds(8));
            assertThat(fresh.notReady()).isPresent();
            simulation.time().run(ofMillis(1500));
            assertThat(fresh.notReady()).isEmpty();
          }
          assertNothingLost(simulation, tenancy);
        });
  }

  @Test
  void anotherNodeTakesOverWithinFifteenSecondsOfACrashOrAFreeze() {
    withThreeNodes(
        20,
        (simulation, tenancy) -> {
          simulation.time().run(simulation.time().upTo(ofSeconds(2)));
          SimNode victim = tenancy.holders().get(SINGLETON);
          if (simulation.time().chance(0.5)) {
            victim.crash();
          } else {
            victim.pause(ofSeconds(16));
          }
          simulation.time().run(ofSeconds(12));
          assertThat(tenancy.holders()).hasSize(UNITS).doesNotContainValue(victim);
          simulation.time().run(ofSeconds(10));
          assertThat(tenancy.holders().get(SINGLETON)).isNotEqualTo(victim);
        });
  }

  @Test
  void aSideWithoutAMajorityStopsSaysWhyAndResumes() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          SimNode alone = simulation.living().getFirst();
          for (SimNode other : simulation.living().subList(1, 3)) {
            simulation.wires().cut(alone, other, ofSeconds(20));
            simulation.wires().cut(other, alone, ofSeconds(20));
          }
          simulation.time().run(ofSeconds(15));
          assertThat(tenancy.holders()).hasSize(UNITS).doesNotContainValue(alone);
          PlacementView view = tenancy.placers.get(alone).view();
          assertThat(view.units()).allMatch(unit -> unit.state() == UnitState.VACANT);
          assertThat(view.problems()).singleElement().asString().contains("missing are [n1, n2]");

          simulation.time().run(ofSeconds(12));
          assertThat(tenancy.holders()).hasSize(UNITS).containsValue(alone);
          assertThat(tenancy.placers.get(alone).problems()).isEmpty();
        });
  }

  @Test
  void nodesThatDisagreeOnShardsSaySoAndDoNotHostThatType() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          tenancy.hostings = node -> Hosting.anywhere().shards(5);
          SimNode odd = simulation.start("n3");
          simulation.time().run(ofSeconds(4));
          assertThat(tenancy.holders()).containsOnlyKeys(SINGLETON);
          assertThat(tenancy.placers.get(odd).problems().getFirst()).contains("into 5 shards");
          assertThat(tenancy.placers.values()).allMatch(placer -> placer.problems().size() == 1);

          odd.crash();
          tenancy.unhandled.removeIf(m -> m.sender() == odd.profile().id().incarnation());
          assertNothingLost(simulation, tenancy);
          assertThat(tenancy.holders()).hasSize(UNITS);
        });
  }

  @Test
  void messagesThatWaitFollowANewNumberOfShardsInOrder() {
    Tenancy tenancy = new Tenancy();
    Simulation simulation = new Simulation(1, DEFAULTS, tenancy);
    simulation.run(
        () -> {
          tenancy.hostings = node -> Hosting.anywhere().role("absent");
          List<SimNode> voters = start(simulation, 3);
          for (int shards : new int[] {8, 5, 13}) {
            tenancy.hostings = node -> Hosting.anywhere().shards(shards);
            SimNode host = simulation.start("host" + shards);
            simulation.time().run(ofSeconds(12));
            assertThat(tenancy.holders()).hasSize(shards + 1).doesNotContainValue(voters.get(0));
            if (shards != 13) {
              host.execute(host::leave);
              simulation.time().run(ofSeconds(2));
            }
          }
          assertNothingLost(simulation, tenancy);
        });
  }

  @Test
  void nodesThatDisagreeOnVotersSaySoAndHostNothing() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          Config other = ConfigFactory.parseString("orrery.cluster.voters = [n0, n1, n3]");
          tenancy.configs = node -> other.withFallback(node.config());
          SimNode odd = simulation.start("n3");
          simulation.time().run(ofSeconds(4));
          assertThat(tenancy.holders()).isEmpty();
          assertThat(tenancy.placers.values())
              .allMatch(placer -> placer.problems().getFirst().contains("[n0, n1, n3]"));

          odd.crash();
          simulation.time().run(ofSeconds(4));
          assertThat(tenancy.holders()).hasSize(UNITS);
        });
  }

  /** Runs the script on three voters under load, once they hold every unit. */
  private static void withThreeNodes(int seeds, BiConsumer<Simulation, Tenancy> script) {
    Simulation.seeds(seeds)
        .forEach(
            seed -> {
              Tenancy tenancy = new Tenancy();
              Simulation simulation = new Simulation(seed, DEFAULTS, tenancy).drift(DRIFT);
              simulation.run(
                  () -> {
                    start(simulation, 3);
                    simulation.time().run(ofSeconds(11));
                    assertThat(tenancy.holders()).hasSize(UNITS);
                    script.accept(simulation, tenancy);
                    tenancy.assertSafe();
                  });
            });
  }

  private static List<SimNode> start(Simulation simulation, int size) {
    simulation.load(true);
    return IntStream.range(0, size).mapToObj(i -> simulation.start("n" + i)).toList();
  }

  private static void assertNothingLost(Simulation simulation, Tenancy tenancy) {
    simulation.time().run(ofSeconds(2));
    simulation.load(false);
    simulation.time().run(Duration.ofSeconds(4));
    tenancy.assertSafe();
    assertThat(tenancy.deadLetters).isEmpty();
    assertThat(tenancy.unhandled).isEmpty();
    assertThat(tenancy.sent()).isGreaterThan(500);
  }
}
