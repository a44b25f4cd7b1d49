package dev.orrery.cluster.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.slf4j.LoggerFactory;

/**
 * A cluster of production nodes on simulated time, which replays exactly from its seed. The nodes
 * are named n0, n1 and so on, at n0:2551 and so on; one that ends is restarted at its address.
 */
public final class Simulation {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final Duration GOSSIP = Duration.ofSeconds(1);
  private static final Duration CALM = Duration.ofSeconds(1);
  private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(3);

  /** The last fault ends, a leaving node gives up and restarts, and links are made again. */
  private static final Duration HEALING = Faults.LONGEST.plusSeconds(10);

  /** Longer than a call or a message for a name may wait. */
  private static final Duration SETTLING = Duration.ofSeconds(7);

  private final long seed;
  private final Config config;
  private final List<Scenario> scenarios;
  private final Timeline time;
  private final Wires wires;
  private final List<SimNode> processes = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private boolean loaded;
  private double drift;

  /** Takes a config from {@link #config}. */
  public Simulation(long seed, Config config, Scenario... scenarios) {
    this.seed = seed;
    this.config = config;
    this.scenarios = List.of(scenarios);
    this.time = new Timeline(seed);
    this.wires = new Wires(time);
  }

  /** The defaults, with bounds small enough to be reached, under the given HOCON. */
  public static Config config(String hocon) {
    return Settings.resolve(
        ConfigFactory.parseString(hocon)
            .withFallback(
                ConfigFactory.parseString(
                    """
                    orrery.cluster.link { window = 256 KiB, outbox = 256 KiB }
                    orrery.node.names.wait = 6s
                    """)));
  }

  /** That many seeds; or {@code -Dsimulation.seeds} of them, or only {@code -Dsimulation.seed}. */
  public static LongStream seeds(int usual) {
    Long only = Long.getLong("simulation.seed");
    return only != null
        ? LongStream.of(only)
        : LongStream.rangeClosed(1, Long.getLong("simulation.seeds", usual));
  }

  /** Starts nodes, makes faults under load for a time, lets the cluster heal, and checks. */
  public void run(int size, Duration trouble) {
    run(() -> play(size, trouble));
  }

  /** Runs a script of the test's own, and names the seed if it fails. */
  public void run(Runnable script) {
    Logger log = (Logger) LoggerFactory.getLogger("dev.orrery");
    Level usual = log.getLevel();
    log.setLevel(Long.getLong("simulation.seed") != null ? Level.DEBUG : Level.OFF);
    try {
      script.run();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Replay with -Dsimulation.seed=%d: %s%nFaults: %s".formatted(seed, e, story), e);
    } finally {
      log.setLevel(usual);
    }
  }

  /** Lets the clock of each later process run fast or slow, by at most this fraction. */
  public Simulation drift(double most) {
    drift = most;
    return this;
  }

  /** Whether the scenarios are asked to make load. */
  public void load(boolean on) {
    loaded = on;
  }

  public Timeline time() {
    return time;
  }

  public Wires wires() {
    return wires;
  }

  /** Every process there has been, the oldest first. */
  public List<SimNode> processes() {
    return processes;
  }

  public List<SimNode> living() {
    return processes.stream().filter(SimNode::isAlive).toList();
  }

  /** Starts a new process with the name and address of one that has ended. */
  public void restart(SimNode ended) {
    start(ended.profile().name());
  }

  /** Starts a process, whose clock begins anywhere. */
  public SimNode start(String name) {
    Profile profile =
        new Profile(
            new NodeId(name, processes.size() + 1),
            new Endpoint(name, 2551),
            new Endpoint(name, 2552),
            Set.copyOf(config.getStringList("orrery.cluster.roles")));
    long offsetNanos = time.random().nextLong();
    double rate = 1 + drift * time.random().nextDouble(-1, 1);
    LongSupplier clock = () -> offsetNanos + (long) (time.nowNanos() * rate);
    SimNode node = new SimNode(time, wires, clock, profile, config);
    processes.add(node);
    wires.listen(node);
    scenarios.forEach(scenario -> scenario.started(node));
    Gossip gossip = new Gossip(node, wires);
    every(GOSSIP, node, () -> gossip.refresh(processes));
    every(TICK, node, () -> tick(node));
    return node;
  }

  private void play(int size, Duration trouble) {
    loaded = true;
    for (int i = 0; i < size; i++) {
      start("n" + i);
    }
    time.run(CALM);
    Faults faults = new Faults(this);
    long endNanos = time.nowNanos() + trouble.toNanos();
    while (time.nowNanos() < endNanos) {
      story.add(time.nowNanos() / 1_000_000 + " ms: " + faults.strike());
      time.run(time.upTo(BETWEEN_FAULTS));
    }
    loaded = false;
    time.run(HEALING);
    scenarios.forEach(scenario -> scenario.healed(this));
    time.run(SETTLING);
    scenarios.forEach(scenario -> scenario.check(this));
  }

  private void tick(SimNode node) {
    node.links().execute(node.links()::tick);
    node.node().runTimers();
    if (loaded) {
      scenarios.forEach(scenario -> scenario.step(node));
    }
  }

  private void every(Duration period, SimNode node, Runnable task) {
    time.after(
        period.dividedBy(2).plus(time.upTo(period)),
        () -> {
          if (node.isAlive()) {
            if (!node.isPaused()) {
              task.run();
            }
            every(period, node, task);
          }
        });
  }
}
