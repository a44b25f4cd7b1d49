package dev.orrery.benchmarks.orrery;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.orrery.CallException;
import dev.orrery.Hosting;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import dev.orrery.cluster.testkit.TestCluster;
import dev.orrery.cluster.testkit.TestMember;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.LoggerFactory;

/** What a test cluster of three costs, with a type of durable entity in 64 shards. */
final class Simulated {
  private static final int MEMBERS = 3;
  private static final int ENTITIES = 10;
  private static final int CHAOS_SECONDS = 300;

  private long seed;

  private Simulated() {}

  static void measure(Meter meter) {
    // Chaos makes commits fail on purpose, and the checks below say if anything is lost.
    ((Logger) LoggerFactory.getLogger("dev.orrery")).setLevel(Level.OFF);
    Simulated runs = new Simulated();
    millis(meter, "seed", runs::underChaos);
    millis(meter, "start", runs::starting);
    millis(meter, "quiet minute", runs::quietMinute);
  }

  private static void millis(Meter meter, String figure, LongSupplier nanos) {
    long end = System.nanoTime() + meter.effort().warmUp().toNanos();
    while (System.nanoTime() - end < 0) {
      var unused = nanos.getAsLong();
    }
    // Seeds differ in cost, so a round is the mean of several.
    int seeds = meter.effort().size(5);
    for (int round = 0; round < meter.effort().rounds(); round++) {
      long sum = 0;
      for (int i = 0; i < seeds; i++) {
        sum += nanos.getAsLong();
      }
      meter.report(figure, Unit.MILLISECONDS, sum / 1e6 / seeds);
    }
  }

  private TestCluster start() {
    return TestCluster.start(++seed, MEMBERS, Simulated::host);
  }

  private static void host(TestMember member) {
    var journal = member.journal();
    member.entities(
        Appender.TYPE.key(),
        id -> journal.spec(Appender.TYPE, id, Appender::new),
        Hosting.anywhere());
  }

  private long starting() {
    long start = System.nanoTime();
    try (TestCluster cluster = start()) {
      long nanos = System.nanoTime() - start;
      Check.equal("Members", MEMBERS, cluster.member(0).members().size());
      return nanos;
    }
  }

  private long quietMinute() {
    try (TestCluster cluster = start()) {
      long start = System.nanoTime();
      cluster.advance(Duration.ofMinutes(1));
      long nanos = System.nanoTime() - start;
      Check.equal("The answer", 1, cluster.await(append(cluster, 0)));
      return nanos;
    }
  }

  /** Start, a commit a second under chaos, healing, a look at the journal, and closing. */
  private long underChaos() {
    long start = System.nanoTime();
    try (TestCluster cluster = start()) {
      AtomicLong answered = new AtomicLong();
      cluster.chaos(Duration.ofSeconds(CHAOS_SECONDS));
      for (int i = 0; i < CHAOS_SECONDS; i++) {
        var unused = append(cluster, i).thenRun(answered::incrementAndGet);
        cluster.advance(Duration.ofSeconds(1));
      }
      cluster.awaitUntil("an answer", () -> isAnswered(cluster));
      long stored = cluster.member(0).journal().read(Appender.TYPE, 0, 2 * CHAOS_SECONDS).size();
      Check.equal("Answers with no event", 0, Math.max(0, answered.get() - stored));
    }
    return System.nanoTime() - start;
  }

  private static boolean isAnswered(TestCluster cluster) {
    try {
      return cluster.await(append(cluster, 0)) == 1;
    } catch (CallException e) {
      return false;
    }
  }

  private static CompletionStage<Long> append(TestCluster cluster, int number) {
    return cluster
        .member(number % MEMBERS)
        .node()
        .entities(Appender.TYPE.key())
        .get("id-" + number % ENTITIES)
        .ask(reply -> new Next(number, reply));
  }
}
