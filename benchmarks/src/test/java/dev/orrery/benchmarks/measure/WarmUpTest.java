package dev.orrery.benchmarks.measure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WarmUpTest {
  private final WarmUp warmUp = new WarmUp(2);

  @Test
  void itLastsWhileTheRateRisesOrTheCompilerIsBusy() {
    warmUp.add(100, 0);
    warmUp.add(120, 0);
    assertThat(warmUp.isOver()).isFalse();
    warmUp.add(120, 0.9);
    assertThat(warmUp.isOver()).isFalse();
    warmUp.add(121, 0.1);
    assertThat(warmUp.isOver()).isFalse();
    warmUp.add(119, 0.1);
    assertThat(warmUp.isOver()).isTrue();
    assertThat(warmUp.isLevel()).isTrue();
  }

  @Test
  void aWorkloadThatNeverSettlesIsMeasuredAndMarked() {
    while (!warmUp.isOver()) {
      warmUp.add(100, 1);
    }
    assertThat(warmUp.isLevel()).isFalse();
  }
}
