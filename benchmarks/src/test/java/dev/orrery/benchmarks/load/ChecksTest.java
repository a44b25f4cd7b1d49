package dev.orrery.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Workload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A contender that is quick because it is wrong gets no figure. */
class ChecksTest {
  private final Meter meter =
      new Meter(Workload.RING, Contender.ORRERY, Effort.SMOKE, sample -> {});

  @Test
  void aStreamOutOfOrderFails() {
    var window = new Window(Window.BLOCKS);
    var tally = new Tally(window::acknowledge);

    assertThatThrownBy(
            () -> window.measure(meter, n -> tally.count(Window.payload(n < 2 ? 1 - n : n))))
        .hasMessage("Messages that arrived in order: expected 1000, but got 998");
  }

  @Test
  void aCallerThatSkipsACallFails() {
    assertThatThrownBy(
            () -> Calls.measure(meter, List.of(job -> job.lastAnswer().complete(job.count() - 1))))
        .hasMessageContaining("A caller's last answer");
  }

  @Test
  void aWrongSumFails() {
    Tree.Grower wrong = (leaves, sum) -> CompletableFuture.completedFuture(sum.complete(0L));

    assertThatThrownBy(() -> Tree.measure(meter, wrong)).hasMessageContaining("sum of the leaves");
  }

  @Test
  void aFailedCallFailsTheLatencies() {
    assertThatThrownBy(() -> Latency.measure(meter, (number, answer) -> answer.accept(-1)))
        .hasMessageContaining("Calls that failed");
  }
}
