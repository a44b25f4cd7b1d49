package dev.orrery.benchmarks.report;

import static dev.orrery.benchmarks.measure.Contender.ORRERY;
import static dev.orrery.benchmarks.measure.Contender.PEKKO;
import static dev.orrery.benchmarks.measure.Contender.PEKKO_TUNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Sample;
import dev.orrery.benchmarks.measure.Unit;
import dev.orrery.benchmarks.measure.Workload;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void aRateIsComparedWithTheFasterPekko() {
    assertThat(
            table(
                rate(ORRERY, 9e6),
                rate(ORRERY, 12e6),
                rate(ORRERY, 10e6),
                rate(PEKKO, 2e6),
                rate(PEKKO_TUNED, 4e6)))
        .contains("| ring | 10 M/s ±15% | 2 M/s | 4 M/s | 2.5× |");
  }

  @Test
  void aCostIsComparedWithTheCheaperPekko() {
    assertThat(table(heap(ORRERY, 200), heap(PEKKO, 100), heap(PEKKO_TUNED, 400)))
        .contains("| idle_actor | 200 B | 100 B | 400 B | 0.5× |");
  }

  @Test
  void withoutPekkoThereIsNoRatio() {
    assertThat(table(rate(ORRERY, 1234))).contains("| ring | 1,230/s | |");
  }

  @Test
  void aBaselineHasARatioOfItsOwn() {
    assertThat(table(rate(ORRERY, 6e6), rate(Contender.BASELINE, 4e6), rate(PEKKO, 2e6)))
        .contains("| Ratio | To baseline |", "| ring | 6 M/s | 4 M/s | 2 M/s | 3× | 1.5× |");
  }

  private static Sample rate(Contender contender, double value) {
    return new Sample(Workload.RING, "", contender, Unit.PER_SECOND, value);
  }

  private static Sample heap(Contender contender, double value) {
    return new Sample(Workload.IDLE_ACTOR, "", contender, Unit.BYTES, value);
  }

  private static String table(Sample... samples) {
    return Table.of(new Results(List.of(), List.of(samples), List.of())).replaceAll(" +", " ");
  }
}
