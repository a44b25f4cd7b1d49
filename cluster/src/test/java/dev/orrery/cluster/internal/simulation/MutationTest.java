package dev.orrery.cluster.internal.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Handle;
import dev.orrery.cluster.internal.link.Frames;
import dev.orrery.cluster.testkit.Counter;
import dev.orrery.internal.service.Lease;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The checks that every run makes can fail: each test breaks a mechanism, and is caught. */
class MutationTest {
  @Test
  void withoutResendingALinkStalls() {
    assertCaught(
        "delivers nothing",
        Counter::host,
        simulation -> {
          simulation.wires().sabotage(Frames.resends());
          simulation.wires().storm(ofSeconds(5), 0.2, ofMillis(5));
          add(simulation, 20);
        });
  }

  @Test
  void withoutTheLeaseCheckTwoHoldersRun() {
    assertCaught(
        "two holders of a lease",
        member -> {
          Tapped.leasesOf(member, (type, lease) -> new Unchecked(lease));
          Counter.host(member);
        },
        simulation -> {
          add(simulation, 3);
          simulation.chaos().begin(ofSeconds(20), ofSeconds(6), List.of(Chaos.Kind.FREEZE));
          add(simulation, 80);
        });
  }

  /** Two services with one id, as a stale holder and its successor are. */
  @Test
  void withoutTheFenceAStaleInstanceWrites() {
    Consumer<Simulation> twins =
        simulation -> {
          List<Handle<Counter>> both =
              simulation.living().stream()
                  .map(
                      m ->
                          m.node()
                              .spawn(m.journal().spec(Counter.TYPE, "ada", Counter.Adding::new)))
                  .toList();
          for (int i = 0; i < 9; i++) {
            both.get(i % 3).<Long>ask(reply -> new Counter.Add(1, reply));
            simulation.advance(ofSeconds(1));
          }
        };
    Trial.seeds(1, seed -> run(seed, member -> {}, twins));

    assertCaught(
        "passed the fence",
        member -> member.simulation().database().sabotage(MutationTest::unfenced),
        twins);
  }

  private static String unfenced(String sql) {
    return sql.replace("AND revision = ?2 - 1", "");
  }

  private static void add(Simulation simulation, int rounds) {
    for (int i = 0; i < rounds; i++) {
      for (SimMember member : simulation.living()) {
        Counter.on(member, "id" + i % 3).<Long>ask(reply -> new Counter.Add(1, reply));
      }
      simulation.advance(ofMillis(250));
    }
  }

  private static void assertCaught(
      String breach, Consumer<SimMember> setup, Consumer<Simulation> script) {
    assertThatThrownBy(() -> Trial.seeds(20, seed -> run(seed, setup, script)))
        .hasMessageContainingAll(
            "A guarantee is broken", breach, "Run it alone with -Dorrery.seed=");
  }

  private static void run(long seed, Consumer<SimMember> setup, Consumer<Simulation> script) {
    try (Simulation simulation = new Simulation(seed, ConfigFactory.empty(), setup)) {
      script.accept(simulation.start(3));
    }
  }

  /** Its services believe in their lease for as long as they run. */
  private record Unchecked(Lease real) implements Lease {
    @Override
    public State state() {
      return State.VALID;
    }

    @Override
    public long ballot() {
      return real.ballot();
    }
  }
}
