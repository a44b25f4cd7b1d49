package dev.orrery.drills.arbiter;

import static dev.orrery.drills.arbiter.Caller.patiently;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.orrery.drills.DrillDatabase;
import dev.orrery.drills.Lab;
import dev.orrery.drills.Launch;
import dev.orrery.drills.NodeProcess;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Real processes whose only setting for the cluster is the arbiter. This checks what happens, and
 * only prints how quickly.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class ArbiterDrill {
  private static final Duration PAUSE = Duration.ofSeconds(2);

  @Test
  void joinsPausesAndAShortOutageHaveNoEffectAndEachFaultEndsInATakeOver() throws Exception {
    try (Lab lab = Lab.isolated("arbiter");
        DrillDatabase database = postgres(lab)) {
      Launch launch = with(database.url());
      NodeProcess a = lab.start("a", launch).awaitReady();
      NodeProcess b = lab.start("b", launch).awaitReady();
      Caller caller = new Caller(b);
      caller.settle("a", "b");

      NodeProcess c = lab.start("c", launch).awaitReady();
      assertThat(caller.settle("a", "b", "c").failures()).as("failures in a join").isZero();

      // The pauses fall into the outage, which shows both in the time of one.
      lab.network().cutOffServers();
      var healed = CompletableFuture.runAsync(lab.network()::heal, delayedExecutor(10, SECONDS));
      for (List<NodeProcess> paused : List.of(List.of(a), List.of(b), List.of(a, b, c))) {
        pause(paused, PAUSE);
        caller.assertNoEffect("a pause of " + paused, "a", "b", "c");
      }
      healed.join();
      // Until the permits from before the outage have run out, and a node would have said so.
      Thread.sleep(Duration.ofMillis(6500));
      caller.assertNoEffect("an outage of the arbiter for 10 s", "a", "b", "c");
      assertThat(List.of(a, b, c))
          .noneMatch(node -> node.log().contains("it cannot use the arbiter"));

      caller.awaitTakeOver("a partition", () -> lab.network().partition("c"), "a", "b");
      lab.network().heal();
      caller.settle("a", "b", "c");

      caller.awaitTakeOver("a freeze", a::freeze, "b", "c");
      a.thaw();
      caller.settle("a", "b", "c");

      c.terminate();
      c.awaitExit();
      assertThat(caller.settle("a", "b").failures()).as("failures in a leave").isZero();

      lab.start("d", launch).awaitReady();
      caller.settle("a", "b", "d");
      caller.awaitTakeOver("a kill", a::kill, "b", "d");
    }
  }

  /** With -Darbiter.away.seconds the outage goes on for that long after hosting has suspended. */
  @Test
  void hostingResumesUnaidedAfterALongOutageAndAfterTwoOfThreeAreLost() throws Exception {
    try (Lab lab = Lab.isolated("arbiter-away");
        DrillDatabase database = postgres(lab)) {
      List<NodeProcess> nodes = lab.startAll(with(database.url()), "a", "b", "c");
      NodeProcess survivor = nodes.getLast();
      Caller caller = new Caller(survivor);
      caller.settle("a", "b", "c");

      database.crash();
      patiently().until(() -> caller.tally().failures() > 0);
      for (NodeProcess node : nodes) {
        assertThat(node.log()).containsPattern("WARN.*The arbiter at jdbc:postgresql:.* failed");
      }
      Thread.sleep(Duration.ofSeconds(Long.getLong("arbiter.away.seconds", 0)));
      caller.awaitTakeOver("the arbiter's restart", database::start, "a", "b", "c");
      caller.settle("a", "b", "c");

      caller.awaitTakeOver(
          "the loss of two", () -> NodeProcess.kill(nodes.get(0), nodes.get(1)), "c");
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "arbiter.all", matches = "true")
  void afterAllHaveCrashedNodesAtNewAddressesFindEachOtherAndHostASingletonToo() throws Exception {
    try (Lab lab = Lab.isolated("arbiter-moved");
        DrillDatabase database = postgres(lab)) {
      Launch launch = with(database.url());
      List<NodeProcess> old = lab.startAll(launch, "a", "b", "c");
      old.forEach(node -> node.ask("singleton"));
      new Caller(old.getFirst()).settle("a", "b", "c");
      NodeProcess.kill(old.toArray(NodeProcess[]::new));

      // The old addresses answer nothing, as those of pods that are gone.
      List.of("x", "y", "z").forEach(lab::address);
      lab.network().partition("a", "b", "c");
      List<NodeProcess> moved = lab.startAll(launch, "x", "y", "z");
      moved.forEach(node -> node.ask("singleton"));

      new Caller(moved.getFirst()).awaitHosts("x", "y", "z");
      patiently().until(() -> moved.getFirst().ask("ask-singleton").matches("[xyz]"));
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "arbiter.all", matches = "true")
  void twelveProcessesFormOneClusterLoseTwoAndShrinkToOne() throws Exception {
    try (Lab lab = Lab.loopback("arbiter-twelve")) {
      // With 64 shards, one run in twenty would leave a node with no entity.
      Launch launch =
          with("jdbc:sqlite:" + lab.directory().resolve("cluster.db")).jvm("-Dshards=256");
      List<NodeProcess> nodes = new ArrayList<>(lab.startAll(launch, "n0"));
      Caller caller = new Caller(nodes.getFirst());
      caller.settle("n0");
      while (nodes.size() < 12) {
        int next = nodes.size();
        nodes.addAll(
            lab.startAll(
                launch,
                IntStream.range(next, Math.min(12, next + 3))
                    .mapToObj(i -> "n" + i)
                    .toArray(String[]::new)));
      }
      patiently().until(() -> nodes.stream().allMatch(node -> node.ask("members").equals("12")));
      assertThat(caller.settle(names(nodes)).failures()).as("failures while it grew").isZero();

      NodeProcess.kill(nodes.remove(1), nodes.remove(1));
      caller.settle(names(nodes));

      List<NodeProcess> leavers = nodes.subList(1, nodes.size());
      leavers.forEach(NodeProcess::terminate);
      leavers.forEach(NodeProcess::awaitExit);
      assertThat(caller.settle("n0").failures()).as("failures while it shrank").isZero();
    }
  }

  /** Run it beside whatever saturates the cores. SIGSTOP stands in for the collector's pauses. */
  @Test
  @EnabledIfSystemProperty(named = "arbiter.soak.minutes", matches = "\\d+")
  void aBusyClusterWithPausesRestartsNoEntity() throws Exception {
    try (Lab lab = Lab.loopback("arbiter-soak")) {
      Launch launch = with("jdbc:sqlite:" + lab.directory().resolve("cluster.db"));
      List<NodeProcess> nodes = lab.startAll(launch, "a", "b", "c");
      Caller caller = new Caller(nodes.getLast());
      caller.settle("a", "b", "c");

      Random random = new Random(1);
      DoubleSummaryStatistics load = new DoubleSummaryStatistics();
      long end =
          System.nanoTime() + Duration.ofMinutes(Long.getLong("arbiter.soak.minutes")).toNanos();
      while (System.nanoTime() < end) {
        int victim = random.nextInt(nodes.size() + 1);
        pause(
            victim == nodes.size() ? nodes : List.of(nodes.get(victim)),
            random.nextBoolean() ? PAUSE : PAUSE.multipliedBy(random.nextInt(100)).dividedBy(100));
        Thread.sleep(Duration.ofSeconds(2 + random.nextInt(6)));
        load.accept(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
      }

      caller.awaitHosts("a", "b", "c");
      Caller.Tally tally = caller.tally();
      System.out.printf("%d pauses; load average %s; %s%n", load.getCount(), load, tally);
      assertThat(tally.restarts()).as("entities that restarted").isZero();
      assertThat(tally.failures()).as("calls that failed").isZero();
    }
  }

  private static Launch with(String arbiter) {
    return Launch.of(PollingNode.class).settings("orrery.cluster.arbiter = \"" + arbiter + "\"");
  }

  private static DrillDatabase postgres(Lab lab) throws Exception {
    DrillDatabase database = new DrillDatabase(lab);
    if (!database.isPostgres()) {
      database.close();
    }
    assumeTrue(database.isPostgres(), "An arbiter that goes away must be a PostgreSQL");
    return database;
  }

  private static void pause(List<NodeProcess> nodes, Duration length) throws InterruptedException {
    long startNanos = System.nanoTime();
    nodes.forEach(NodeProcess::freeze);
    Thread.sleep(length.minusNanos(System.nanoTime() - startNanos));
    nodes.forEach(NodeProcess::thaw);
  }

  private static String[] names(List<NodeProcess> nodes) {
    return nodes.stream().map(NodeProcess::name).toArray(String[]::new);
  }
}
