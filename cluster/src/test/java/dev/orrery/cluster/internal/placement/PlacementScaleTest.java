package dev.orrery.cluster.internal.placement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Hosting;
import dev.orrery.cluster.internal.link.LinkStats;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.cluster.internal.simulation.Trial;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.Hosted;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;

/**
 * 4,096 shards and 1,000 singletons, on 8 members or on {@code -Dmembers}. It logs what each event
 * costs a member. The CPU time is that of all the simulation's threads, so it includes the links
 * and the simulation itself.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class PlacementScaleTest {
  private static final int MEMBERS = Integer.getInteger("members", 8);
  private static final int SHARDS = 4096;
  private static final int SINGLETONS = 1000;
  private static final Duration WHILE = ofSeconds(3);

  private final Simulation simulation =
      new Simulation(1, ConfigFactory.empty(), member -> {}).tick(ofMillis(100));
  private final List<String> figures = new ArrayList<>();

  /** By sender and receiver, since the links of a member that has gone are not listed. */
  private final Map<List<NodeId>, Long> sent = new HashMap<>();

  @Test
  void aClusterAtRestPaysNothingForItsUnitsAndAChangeMovesOnlyItsShare() {
    try {
      Trial.quietly(this::measure);
    } finally {
      simulation.abandon();
      LoggerFactory.getLogger(getClass()).info("{} members: {}", MEMBERS, figures);
    }
  }

  private void measure() {
    for (int i = 0; i < MEMBERS; i++) {
      simulation.add(ConfigFactory.empty());
    }
    simulation.advance(ofSeconds(2));
    assertThat(simulation.settle(ofSeconds(30))).isTrue();
    offerAll(simulation.member(0), 1, 0);
    long bare = phase("at rest with one unit", () -> simulation.advance(WHILE));

    phase("all offer everything, ten at a time", this::offerEverywhere);
    simulation.advance(WHILE);
    long full = phase("at rest", () -> simulation.advance(WHILE));
    // What is added is each host's renewals: 15 rounds with each of five voters, and their answers.
    assertThat(full - bare).isLessThan(15 * 5 * 300);

    long before = acquired();
    phase("a member joins", this::join);
    assertThat(acquired() - before).isBetween(1L, 2L * SHARDS / MEMBERS);

    List<String> voters = simulation.member(0).cluster().placement().voters();
    SimMember voter =
        simulation.living().stream().filter(it -> voters.contains(it.toString())).toList().get(1);
    phase(
        "a voter crashes",
        () -> {
          voter.crash();
          simulation.advance(ofSeconds(2));
          await(this::allAreHeld);
        });
    assertThat(simulation.living())
        .allMatch(member -> member.cluster().placement().counters().suspended() == 0);
  }

  private void offerEverywhere() {
    for (SimMember member : simulation.living()) {
      offerAll(member, SHARDS, SINGLETONS);
      if (member.index() % 10 == 9) {
        simulation.advance(ofMillis(50));
      }
    }
    await(this::allAreHeld);
  }

  private void join() {
    SimMember joiner = simulation.add(ConfigFactory.empty());
    simulation.await(joiner.started());
    offerAll(joiner, SHARDS, SINGLETONS);
    simulation.advance(ofSeconds(1));
    assertThat(allAreHeld()).isTrue();
  }

  private static void offerAll(SimMember member, int shards, int singletons) {
    List<Hosted> all = new ArrayList<>(List.of(new BareUnits("carts-" + shards, shards)));
    IntStream.range(0, singletons).forEach(i -> all.add(new BareUnits("job-" + i, 0)));
    all.forEach(units -> member.cluster().placer().offer(units, Hosting.anywhere()));
  }

  private boolean allAreHeld() {
    List<PlacementView.UnitView> units = simulation.member(0).cluster().placement().units();
    return units.size() > SHARDS + SINGLETONS
        && units.stream().allMatch(unit -> unit.holder().isPresent());
  }

  private long acquired() {
    return simulation.living().stream()
        .mapToLong(member -> member.cluster().placement().counters().acquired())
        .sum();
  }

  private void await(BooleanSupplier condition) {
    for (int looks = 0; !condition.getAsBoolean(); looks++) {
      assertThat(looks).isLessThan(60);
      simulation.advance(ofMillis(250));
    }
  }

  /** Notes what the step costs the mean member, and gives the bytes that this sent. */
  private long phase(String name, Runnable step) {
    long bytes = -bytesSent();
    long cpu = -cpuNanos();
    long nanos = -simulation.time().nowNanos();
    step.run();
    cpu += cpuNanos();
    bytes += bytesSent();
    nanos += simulation.time().nowNanos();
    figures.add(
        String.format(
            Locale.ROOT,
            "%n%s: %.2f s, %.2f ms of CPU and %d bytes for each member",
            name,
            nanos / 1e9,
            cpu / 1e6 / MEMBERS,
            bytes / MEMBERS));
    return bytes / MEMBERS;
  }

  private long bytesSent() {
    for (SimMember member : simulation.living()) {
      for (LinkStats link : member.links().stats()) {
        sent.put(List.of(member.id(), link.member().id()), link.bytesSent());
      }
    }
    return sent.values().stream().mapToLong(Long::longValue).sum();
  }

  private static long cpuNanos() {
    var threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum();
  }
}
