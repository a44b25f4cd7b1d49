package dev.orrery.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Workload;
import org.junit.jupiter.api.Test;

class BenchmarksDrill {
  @Test
  void everyWorkloadPassesItsCheckForEveryContender() {
    MainTest.Outcome run = MainTest.run("--effort=smoke", "--jvm=-Xms256m", "--jvm=-Xmx512m");

    assertThat(run.exitCode()).as(run.output()).isZero();
    for (Workload workload : Workload.values()) {
      if (workload != Workload.DURABLE_POSTGRES || Postgres.url().isPresent()) {
        assertThat(run.output()).contains("| " + workload + " ");
      }
    }
    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
