package dev.orrery.cluster.internal.placement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.simulation.Chaos;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Timeline;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.internal.entity.Hosted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/** The invariants of {@link LeaseWatch} under faults that the seed chooses. */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Any number of seeds may be asked.
class CharterChaosTest {
  /** Two clocks then differ by just under the tenth that the protocol allows for. */
  private static final double DRIFT = 0.045;

  private static final int SHARDS = 4;
  private static final int MOST_MEMBERS = 7;

  /** Under all but the first, many faults outlast a permit and a challenge. */
  private static final List<Config> TIMES =
      List.of(
          times(""),
          times("permit = 3s, lease = 2s, silence = 1s"),
          times("permit = 3s, lease = 4s, silence = 1s"),
          times("permit = 3s, lease = 2500ms, silence = 2s, quick-lease = 2s"),
          times("permit = 3s, lease = 1500ms, silence = 1s, quick-lease = 1500ms"));

  /** What the seeds have come across. */
  private final Map<String, Long> seen = new TreeMap<>();

  private static Config times(String hocon) {
    return ConfigFactory.parseString("orrery.cluster.placement {" + hocon + "}");
  }

  @Test
  void growingFromOneToSevenAndBackUnderChaosHoldsTheInvariants() {
    Trial.seeds(30, seed -> new Growth(seed).run());
    LoggerFactory.getLogger(getClass()).info("The seeds came across {}", seen);
    assertThat(seen).containsKey("wins");
  }

  @Test
  void underLoadNothingIsHandledTwiceOrOutOfOrderOrAfterASuccessor() {
    Trial.seeds(
        7,
        seed -> {
          Trial trial = new Trial(seed, Trial.config(""), new Tenancy());
          trial.simulation().drift(DRIFT).tick(ofMillis(50));
          trial.run(1 + Math.floorMod(seed, MOST_MEMBERS), ofSeconds(30));
        });
  }

  private final class Growth {
    private final Simulation simulation;
    private final Timeline time;
    private final LeaseWatch watch;

    Growth(long seed) {
      Config config = TIMES.get(Math.floorMod(seed, TIMES.size()));
      simulation = new Simulation(seed, config, this::host).drift(DRIFT).tick(ofMillis(200));
      time = simulation.time();
      watch = new LeaseWatch(simulation);
    }

    private void host(SimMember member) {
      for (Hosted units : List.of(bare(member, "carts", SHARDS), bare(member, "auditor", 0))) {
        member.cluster().placer().offer(watch.watching(member, units), Hosting.anywhere());
      }
    }

    private Hosted bare(SimMember member, String name, int shards) {
      return new BareUnits(
          name, shards, end -> member.machine().schedule(end, time.upTo(ofMillis(300)).toNanos()));
    }

    void run() {
      try (simulation) {
        simulation.start(1);
        List<Chaos.Kind> kinds = new ArrayList<>(List.of(Chaos.Kind.values()));
        kinds.removeIf(kind -> kind == Chaos.Kind.RESETS || time.chance(0.4));
        simulation.chaos().begin(ofSeconds(60), ofSeconds(time.pick(List.of(1, 2, 4))), kinds);
        List<Integer> indexes = new ArrayList<>(List.of(0));
        while (indexes.size() < MOST_MEMBERS) {
          pass();
          indexes.add(simulation.add(ConfigFactory.empty()).index());
        }
        // Most runs would shrink again before the voters had followed.
        for (int i = 0; i < 6 && !hasFiveVoters(simulation.arbiter().charter()); i++) {
          pass();
        }
        while (indexes.size() > 1) {
          pass();
          remove(indexes.remove(time.random().nextInt(indexes.size())));
        }
        pass();
        healAndCheck(indexes.getFirst());
      }
      assertThat(simulation.arbiter().charter().voters()).as("after the last has left").isEmpty();
      count();
    }

    /** Lets a little time pass, now and then with a fault that only a charter can meet. */
    private void pass() {
      List<SimMember> living = simulation.living();
      Duration length = time.upTo(Chaos.LONGEST);
      if (!living.isEmpty() && time.chance(0.25)) {
        SimMember victim = time.pick(living);
        List<Integer> side =
            living.stream()
                .filter(member -> member == victim || time.chance(0.4))
                .map(SimMember::index)
                .toList();
        switch (time.random().nextInt(5)) {
          case 0 -> {
            simulation.trace().fault(victim + " is suspended", length);
            victim.machine().suspend(length);
          }
          case 1 -> {
            simulation.trace().fault(side + " lose the arbiter", length);
            side.forEach(index -> simulation.arbiter().cut(index, length));
          }
          case 2 -> {
            simulation.trace().fault(side + " cannot write the charter", length);
            side.forEach(index -> simulation.arbiter().refuseWrites(index, length));
          }
          case 3 -> {
            simulation.trace().fault("the arbiter's answers to " + victim + " wait", length);
            simulation.arbiter().holdAnswers(victim.index(), length);
          }
          default -> {
            simulation.trace().fault(side + " lose the others and the arbiter", length);
            simulation.wires().partition(side, length);
            side.forEach(index -> simulation.arbiter().cut(index, length));
          }
        }
      }
      simulation.advance(time.upTo(ofSeconds(time.chance(0.1) ? 10 : 1)));
    }

    private void remove(int index) {
      simulation.chaos().release(index);
      SimMember member = simulation.member(index);
      boolean crashes = time.chance(0.3);
      simulation.trace().fault(member + (crashes ? " crashes" : " leaves") + " for good");
      if (crashes) {
        member.crash();
      } else {
        var unused = member.leave();
      }
    }

    private void healAndCheck(int survivor) {
      simulation.heal();
      if (!simulation.member(survivor).isAlive() && !simulation.chaos().release(survivor)) {
        simulation.trace().fault("the survivor had failed to start");
      }
      if (!simulation.member(survivor).isAlive()) {
        simulation.restart(survivor);
      }
      // It may look well on the last of a permit, and then leave before its next read.
      simulation.advance(ofMillis(1500));
      for (int looks = 0; !isHealed(); looks++) {
        assertThat(looks).as("half seconds until each unit has a holder").isLessThan(150);
        simulation.advance(ofMillis(500));
      }
    }

    private boolean isHealed() {
      return simulation.living().size() == 1
          && simulation.isSettled()
          && watch.holders().size() == SHARDS + 1
          && simulation
              .living()
              .getFirst()
              .cluster()
              .placement()
              .charter()
              .orElseThrow()
              .arbiterProblem()
              .isEmpty();
    }

    private static boolean hasFiveVoters(Charter charter) {
      return charter.voters().size() == 5;
    }

    private void count() {
      if (watch.charters.stream().anyMatch(Growth::hasFiveVoters)) {
        seen.merge("runs with five voters", 1L, Long::sum);
      }
      seen.merge("wins", (long) watch.terms.size(), Long::sum);
      seen.merge("resumptions", (long) watch.resumptions, Long::sum);
      seen.merge("seconds", time.nowNanos() / 1_000_000_000, Long::sum);
      for (int i = 1; i < watch.charters.size(); i++) {
        seen.merge(step(watch.charters.get(i - 1), watch.charters.get(i)), 1L, Long::sum);
      }
    }

    private static String step(Charter before, Charter after) {
      if (after.epoch() == before.epoch()) {
        return after.isChallenged() ? "challenges" : before.isChallenged() ? "cleared" : "raised";
      }
      if (after.isJoint() || after.voters().isEmpty()) {
        return after.isJoint() ? "changes begun" : "emptied";
      }
      if (after.voters().equals(before.next())) {
        return "changes ended";
      }
      if (before.voters().isEmpty()) {
        return "founded again";
      }
      return after.voters().equals(before.voters()) ? "changes undone" : "voters replaced";
    }
  }
}
