package dev.orrery.cluster.internal.placement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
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
      Trial.config(THREE_VOTERS + "orrery.node.names.wait = 30s");

  /** Most faults outlast this lease. */
  private static final String SHORT_LEASE = "orrery.cluster.placement.lease = 2s\n";

  @Test
  void noFaultMakesTwoHoldersAndEveryUnitIsHeldAgainAfterwards() {
    List<Config> configs =
        List.of(
            Trial.config(SHORT_LEASE + THREE_VOTERS),
            Trial.config(THREE_VOTERS + "orrery.cluster.placement.lease = 5s"),
            Trial.config(SHORT_LEASE + "orrery.cluster.voters = [n0]"),
            Trial.config(SHORT_LEASE + "orrery.cluster.voters = [n0, n1, n2, n3, n4]"));
    Trial.seeds(
        40,
        seed ->
            drifting(seed, configs.get(Math.floorMod(seed, 4)), DRIFT)
                .run(3 + Math.floorMod(seed, 5), ofSeconds(40)));
  }

  @Test
  void clocksThatDriftPastTheMarginAreCaught() {
    Config config = Trial.config(SHORT_LEASE + THREE_VOTERS);
    assertThatThrownBy(
            () -> Trial.seeds(100, seed -> drifting(seed, config, 0.7).run(5, ofSeconds(40))))
        .hasMessageContaining("two holders of a lease");
  }

  @Test
  void growingToSevenAndShrinkingToThreeLosesAndReordersNothing() {
    withThreeNodes(
        8,
        (simulation, tenancy) -> {
          Map<String, SimMember> before = tenancy.holders();
          List<SimMember> added = new ArrayList<>();
          for (int i = 3; i < 7; i++) {
            added.add(simulation.add(ConfigFactory.empty()));
            simulation.advance(simulation.time().upTo(ofSeconds(2)));
          }
          simulation.advance(ofSeconds(4));
          assertThat(tenancy.holders()).hasSize(UNITS).isNotEqualTo(before);
          assertThat(tenancy.watch.terms)
              .filteredOn(term -> term.unit().equals(SINGLETON))
              .hasSize(1);
          tenancy
              .holders()
              .forEach(
                  (unit, node) ->
                      assertThat(node == before.get(unit) || added.contains(node)).isTrue());

          for (SimMember node : added) {
            node.leave();
            simulation.advance(simulation.time().upTo(ofMillis(200)));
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
          for (SimMember old : simulation.living()) {
            old.leave();
            simulation.advance(ofSeconds(2));
            assertThat(old.isAlive()).isFalse();
            SimMember fresh = simulation.restart(old.index());
            simulation.advance(ofSeconds(8));
            assertThat(fresh.cluster().whyNotReady()).isPresent();
            simulation.advance(ofMillis(1500));
            assertThat(fresh.cluster().whyNotReady()).isEmpty();
          }
          assertNothingLost(simulation, tenancy);
        });
  }

  @Test
  void anotherNodeTakesOverWithinFifteenSecondsOfACrashOrAFreeze() {
    withThreeNodes(
        20,
        (simulation, tenancy) -> {
          simulation.advance(simulation.time().upTo(ofSeconds(2)));
          SimMember victim = tenancy.holders().get(SINGLETON);
          if (simulation.time().chance(0.5)) {
            victim.crash();
          } else {
            victim.machine().freeze(ofSeconds(16));
          }
          simulation.advance(ofSeconds(12));
          assertThat(tenancy.holders()).hasSize(UNITS).doesNotContainValue(victim);
          simulation.advance(ofSeconds(10));
          assertThat(tenancy.holders().get(SINGLETON)).isNotEqualTo(victim);
        });
  }

  @Test
  void aSideWithoutAMajorityStopsSaysWhyAndResumes() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          SimMember alone = simulation.living().getFirst();
          simulation.wires().partition(List.of(alone.index()), ofSeconds(20));
          simulation.advance(ofSeconds(15));
          assertThat(tenancy.holders()).hasSize(UNITS).doesNotContainValue(alone);
          PlacementView view = alone.cluster().placement();
          assertThat(view.units()).allMatch(unit -> unit.state() == UnitState.VACANT);
          assertThat(view.problems()).singleElement().asString().contains("missing are [n1, n2]");

          simulation.advance(ofSeconds(12));
          assertThat(tenancy.holders()).hasSize(UNITS).containsValue(alone);
          assertThat(problems(alone)).isEmpty();
        });
  }

  @Test
  void nodesThatDisagreeOnShardsSaySoAndDoNotHostThatType() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          tenancy.hostings = node -> Hosting.anywhere().shards(5);
          SimMember odd = simulation.add(ConfigFactory.empty());
          simulation.advance(ofSeconds(4));
          assertThat(tenancy.holders()).containsOnlyKeys(SINGLETON);
          assertThat(problems(odd).getFirst()).contains("into 5 shards");
          assertThat(simulation.living()).allMatch(member -> problems(member).size() == 1);

          odd.crash();
          tenancy.unhandled.removeIf(m -> m.sender() == odd.id().incarnation());
          assertNothingLost(simulation, tenancy);
          assertThat(tenancy.holders()).hasSize(UNITS);
        });
  }

  @Test
  void messagesThatWaitFollowANewNumberOfShardsInOrder() {
    Tenancy tenancy = new Tenancy();
    Simulation simulation = new Trial(1, DEFAULTS, tenancy).simulation();
    Trial.quietly(
        () -> {
          tenancy.hostings = node -> Hosting.anywhere().role("absent");
          List<SimMember> voters = simulation.start(3).living();
          for (int shards : new int[] {8, 5, 13}) {
            tenancy.hostings = node -> Hosting.anywhere().shards(shards);
            SimMember host = simulation.add(ConfigFactory.empty());
            simulation.advance(ofSeconds(12));
            assertThat(tenancy.holders()).hasSize(shards + 1).doesNotContainValue(voters.get(0));
            if (shards != 13) {
              host.leave();
              simulation.advance(ofSeconds(2));
            }
          }
          assertNothingLost(simulation, tenancy);
          simulation.close();
        });
  }

  @Test
  void nodesThatDisagreeOnVotersSaySoAndHostNothing() {
    withThreeNodes(
        5,
        (simulation, tenancy) -> {
          Config other = ConfigFactory.parseString("orrery.cluster.voters = [n0, n1, n3]");
          SimMember odd = simulation.add(other);
          simulation.advance(ofSeconds(4));
          assertThat(tenancy.holders()).isEmpty();
          assertThat(simulation.living())
              .allMatch(member -> problems(member).getFirst().contains("[n0, n1, n3]"));

          odd.crash();
          simulation.advance(ofSeconds(4));
          assertThat(tenancy.holders()).hasSize(UNITS);
        });
  }

  /** Runs the script on three voters under load, once they hold every unit. */
  private static void withThreeNodes(int seeds, BiConsumer<Simulation, Tenancy> script) {
    Trial.seeds(
        seeds,
        seed -> {
          Tenancy tenancy = new Tenancy();
          try (Simulation simulation = new Trial(seed, DEFAULTS, tenancy).simulation()) {
            simulation.drift(DRIFT).start(3);
            assertThat(tenancy.holders()).hasSize(UNITS);
            script.accept(simulation, tenancy);
            tenancy.assertSafe();
          }
        });
  }

  private static Trial drifting(long seed, Config config, double drift) {
    Trial trial = new Trial(seed, config, new Tenancy());
    trial.simulation().drift(drift);
    return trial;
  }

  private static List<String> problems(SimMember member) {
    return member.cluster().placement().problems();
  }

  private static void assertNothingLost(Simulation simulation, Tenancy tenancy) {
    simulation.advance(ofSeconds(2));
    tenancy.sending = false;
    simulation.advance(Duration.ofSeconds(4));
    tenancy.assertSafe();
    assertThat(tenancy.deadLetters).isEmpty();
    assertThat(tenancy.unhandled).isEmpty();
    assertThat(tenancy.sent()).isGreaterThan(500);
  }
}
