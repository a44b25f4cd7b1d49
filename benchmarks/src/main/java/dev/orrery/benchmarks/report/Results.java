package dev.orrery.benchmarks.report;

import dev.orrery.benchmarks.measure.Sample;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a run found.
 *
 * @param setup the machine, the JVM and the effort
 * @param failures the workloads that failed their check or could not run
 */
public record Results(List<String> setup, List<Sample> samples, List<String> failures) {
  /** These and another run's together, as if they were one. */
  public Results and(Results other) {
    return new Results(
        Stream.concat(setup.stream(), other.setup.stream()).distinct().toList(),
        Stream.concat(samples.stream(), other.samples.stream()).toList(),
        Stream.concat(failures.stream(), other.failures.stream()).toList());
  }
}
