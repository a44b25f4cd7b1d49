package dev.orrery.cluster.internal.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.LongConsumer;
import org.slf4j.LoggerFactory;

/** Scenarios on a simulated cluster: load, faults, healing, and then their checks. */
public final class Trial {
  private static final Duration STEP = Duration.ofMillis(50);
  private static final Duration CALM = Duration.ofMillis(200);
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(3);

  /** A leaving node gives up and restarts, a new voter wakes, and links are made again. */
  private static final Duration LONGEST_HEALING = Duration.ofSeconds(45);

  private final Simulation simulation;
  private final List<Scenario> scenarios;
  private final Duration nameWait;
  private boolean loaded = true;

  /** Takes a config from {@link #config}. The load is on from the start. */
  public Trial(long seed, Config config, Scenario... scenarios) {
    this.scenarios = List.of(scenarios);
    nameWait = config.getDuration("orrery.node.names.wait");
    simulation = new Simulation(seed, config, this::setUp);
  }

  /** Bounds small enough to be reached, under the given HOCON. */
  public static Config config(String hocon) {
    return ConfigFactory.parseString(hocon)
        .withFallback(
            ConfigFactory.parseString(
                """
                orrery.cluster.link { window = 256 KiB, outbox = 256 KiB }
                orrery.node.names.wait = 6s
                """));
  }

  /** As {@link Seeds#run}, with no log unless one seed is asked for. */
  public static void seeds(int usual, LongConsumer test) {
    quietly(() -> Seeds.run(usual, test));
  }

  public static void quietly(Runnable test) {
    Logger log = (Logger) LoggerFactory.getLogger("dev.orrery");
    Level usual = log.getLevel();
    boolean one = Long.getLong("orrery.seed") != null && Long.getLong("orrery.seeds") == null;
    log.setLevel(one ? Level.DEBUG : Level.OFF);
    try {
      test.run();
    } finally {
      log.setLevel(usual);
    }
  }

  public Simulation simulation() {
    return simulation;
  }

  /** Whether the scenarios are asked to make load. */
  public void load(boolean on) {
    loaded = on;
  }

  /** Starts members, makes every kind of fault under load, lets the cluster heal, and checks. */
  public void run(int size, Duration trouble) {
    try (simulation) {
      simulation.start(size).advance(CALM);
      Duration gap = Collections.min(List.of(BETWEEN_FAULTS, trouble.dividedBy(2)));
      simulation.chaos().begin(trouble, gap, List.of(Chaos.Kind.values()));
      simulation.advance(trouble);
      healAndCheck();
    }
    scenarios.forEach(Scenario::closed);
  }

  /** Ends the load, waits for the cluster to settle after its faults, and checks. */
  public void healAndCheck() {
    loaded = false;
    if (!simulation.settle(LONGEST_HEALING)) {
      throw simulation.neverEnds("the cluster to heal", simulation.chaos().untilNanos());
    }
    scenarios.forEach(scenario -> scenario.healed(simulation));
    // Longer than a call or a message for a name may wait.
    simulation.advance(nameWait.plus(CALM));
    scenarios.forEach(scenario -> scenario.check(simulation));
  }

  private void setUp(SimMember member) {
    scenarios.forEach(scenario -> scenario.started(member));
    step(member);
  }

  private void step(SimMember member) {
    if (loaded) {
      scenarios.forEach(scenario -> scenario.step(member));
    }
    Duration pause = STEP.dividedBy(2).plus(simulation.time().upTo(STEP));
    member.machine().schedule(() -> step(member), pause.toNanos());
  }
}
