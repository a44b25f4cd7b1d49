package dev.orrery.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Workload;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BenchmarksDrill {
  /** These take minutes at any effort, so they run only with -Dbenchmarks.all. */
  private static final Set<Workload> WAIT_FOR_TIMEOUTS =
      EnumSet.range(Workload.TAKE_OVER_KILL, Workload.MAJORITY_LOST);

  @Test
  void everyWorkloadPassesItsCheckForEveryContender() {
    List<Workload> workloads =
        Stream.of(Workload.values())
            .filter(it -> Boolean.getBoolean("benchmarks.all") || !WAIT_FOR_TIMEOUTS.contains(it))
            .filter(it -> !it.needsPostgres() || Postgres.url().isPresent())
            .toList();
    String only = "--only=" + workloads.stream().map(Workload::toString).collect(joining(","));
    MainTest.Outcome run = MainTest.run(only, "--effort=smoke", "--jvm=-Xms256m", "--jvm=-Xmx512m");

    assertThat(run.exitCode()).as(run.output()).isZero();
    workloads.forEach(workload -> assertThat(run.output()).contains("| " + workload + " "));
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
