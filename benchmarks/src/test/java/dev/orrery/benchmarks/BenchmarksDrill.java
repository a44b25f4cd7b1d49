package dev.orrery.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Workload;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BenchmarksDrill {
  private static final boolean ALL = Boolean.getBoolean("benchmarks.all");

  /** These take minutes at any effort, so they run only with -Dbenchmarks.all. */
  private static final Set<Workload> WAIT_FOR_TIMEOUTS =
      EnumSet.range(Workload.TAKE_OVER_KILL, Workload.MAJORITY_LOST);

  @Test
  void everyWorkloadPassesItsCheckOnOrrery() {
    passes("orrery", it -> ALL || !WAIT_FOR_TIMEOUTS.contains(it));
  }

  /** Those with several processes, and Pekko's defaults, also need -Dbenchmarks.all. */
  @Test
  void thePeersPassTheSameChecks() {
    Set<Workload> inOneProcess = EnumSet.range(Workload.PING_PONG, Workload.IDLE_NODE);
    inOneProcess.add(Workload.DURABLE_POSTGRES);
    passes(
        ALL ? "pekko,pekko_tuned,bus" : "pekko_tuned",
        it -> it.includes(Contender.PEKKO) && (ALL || inOneProcess.contains(it)));
  }

  private static void passes(String contenders, Predicate<Workload> chosen) {
    List<Workload> workloads =
        Stream.of(Workload.values())
            .filter(chosen)
            .filter(it -> !it.needsPostgres() || Postgres.url().isPresent())
            .toList();
    MainTest.Outcome run =
        MainTest.run(
            "--only=" + workloads.stream().map(Workload::toString).collect(joining(",")),
            "--side=" + contenders,
            "--effort=smoke",
            "--jvm=-Xmx512m",
            "--jvm=-XX:+UseSerialGC",
            "--jvm=-XX:TieredStopAtLevel=1");

    assertThat(run.exitCode()).as(run.output()).isZero();
    workloads.forEach(workload -> assertThat(run.output()).contains("| " + workload + " "));
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
