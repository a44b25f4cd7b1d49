package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.load.Poller.Period;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How long entities are silent when a cluster starts or changes. This process is the caller, and
 * the youngest of three members that all host.
 */
public final class Outages implements AutoCloseable {
  /** For gossip, a change of voters and the moves of shards to end. */
  private static final Duration SETTLE = Duration.ofSeconds(4);

  /** What befalls a member. */
  public interface Fault {
    void strike(Jvm member) throws Exception;
  }

  private final List<Jvm> members = new ArrayList<>();
  private final Shards shards;
  private final Poller poller;

  private Outages(Shards shards) {
    this.shards = shards;
    this.poller = new Poller(shards);
  }

  /** A first node, in a JVM that has run nothing before. */
  public static void coldStart(Meter meter, Shards shards) throws Exception {
    try (Poller poller = new Poller(shards)) {
      long startNanos = System.nanoTime();
      shards.join();
      long joinedNanos = System.nanoTime();
      shards.host();
      long answeredNanos = poller.start().awaitAll();
      meter.report("after joining", Unit.SECONDS, (answeredNanos - joinedNanos) / 1e9);
      meter.report("in all", Unit.SECONDS, (answeredNanos - startNanos) / 1e9);
    }
  }

  /** The fault strikes the oldest member, which coordinates both contenders' clusters. */
  public static void takeOver(Meter meter, Shards shards, Fault fault) throws Exception {
    try (Outages cluster = new Outages(shards)) {
      cluster.form();
      meter.report("", Unit.SECONDS, cluster.silence(fault, cluster.members.subList(0, 1)));
    }
  }

  /** A fourth member joins, and then the oldest leaves. */
  public static void handOver(Meter meter, Shards shards) throws Exception {
    try (Outages cluster = new Outages(shards)) {
      cluster.form();
      Period joining = cluster.poller.nextPeriod();
      cluster.add();
      cluster.settle(4);
      Period leaving = cluster.poller.nextPeriod();
      cluster.members.removeFirst().close();
      cluster.settle(3);
      meter.report("join", Unit.SECONDS, joining.longestSeconds());
      meter.report("leave", Unit.SECONDS, leaving.longestSeconds());
    }
  }

  /** Both other members are killed, once the cluster has rested that much longer. */
  public static void majorityLost(Meter meter, String figure, Shards shards, Duration rest)
      throws Exception {
    try (Outages cluster = new Outages(shards)) {
      cluster.form();
      Thread.sleep(rest);
      meter.report(figure, Unit.SECONDS, cluster.silence(Jvm::kill, cluster.members));
    }
  }

  @Override
  public void close() {
    poller.close();
    members.forEach(Jvm::kill);
  }

  private void form() throws Exception {
    add();
    add();
    shards.join();
    shards.host();
    // Before the first call, so that Pekko spreads its shards from the start.
    Thread.sleep(SETTLE);
    poller.start().awaitAll();
    settle(3);
  }

  private void add() throws IOException {
    Jvm member = shards.startMember();
    members.add(member);
    if (member.output().lines().noneMatch(Shards.UP::equals)) {
      throw new IllegalStateException("A member ended before it was up");
    }
  }

  private void settle(int hosts) throws Exception {
    Thread.sleep(SETTLE);
    Period settled = poller.nextPeriod();
    settled.awaitAll();
    Check.equal("Processes that host", hosts, settled.hosts());
  }

  /** From just before the fault until each entity has answered a call that was made after it. */
  private double silence(Fault fault, List<Jvm> victims) throws Exception {
    long faultNanos = System.nanoTime();
    for (Jvm victim : victims) {
      fault.strike(victim);
    }
    return (poller.nextPeriod().awaitAll() - faultNanos) / 1e9;
  }
}
