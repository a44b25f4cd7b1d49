package dev.orrery.benchmarks.report;

import dev.orrery.benchmarks.measure.Sample;
import java.util.List;

/** One contender's rounds of one figure. */
record Summary(double median, double min, double max, int rounds) {
  static Summary of(List<Sample> samples) {
    double[] sorted = samples.stream().mapToDouble(Sample::value).sorted().toArray();
    int n = sorted.length;
    return new Summary((sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[0], sorted[n - 1], n);
  }

  /** Half the range, as a percentage of the median. */
  long spreadPercent() {
    return Math.round(50 * (max - min) / median);
  }
}
