package dev.orrery.benchmarks;

import dev.orrery.benchmarks.bus.BusSide;
import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Effort;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Sample;
import dev.orrery.benchmarks.measure.Side;
import dev.orrery.benchmarks.measure.Workload;
import dev.orrery.benchmarks.orrery.OrrerySide;
import dev.orrery.benchmarks.pekko.PekkoSide;
import dev.orrery.benchmarks.report.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The JVM in which one contender is measured. */
final class Fork {
  /** Starts each line of output that holds a sample; a profiler may print lines too. */
  static final String SAMPLE = "sample ";

  /** Starts a line for the head of the report. */
  static final String NOTE = "note ";

  private Fork() {}

  /** Takes the names of a contender, an effort and some workloads. */
  public static void main(String[] args) throws Exception {
    Jvm.endWithParent();
    Contender contender = Contender.valueOf(args[0]);
    Effort effort = Effort.valueOf(args[1]);
    if (effort != Effort.SMOKE) {
      Heap.touchYoungGeneration();
    }
    try (Side side = sideOf(contender)) {
      for (Workload workload : Arrays.stream(args).skip(2).map(Workload::valueOf).toList()) {
        List<Sample> samples = new ArrayList<>();
        var meter = new Meter(workload, contender, effort, samples::add);
        side.run(workload, meter);
        if (!meter.wasLevel()) {
          System.out.println(
              NOTE + contender.title() + " was not yet level in a fork of " + workload);
        }
        // Only now, so that a workload which fails its check publishes nothing.
        var json = new Json();
        samples.forEach(sample -> System.out.println(SAMPLE + json.of(sample)));
      }
    }
    System.exit(0);
  }

  private static Side sideOf(Contender contender) {
    return switch (contender) {
      case ORRERY, BASELINE -> new OrrerySide();
      case PEKKO -> new PekkoSide(false);
      case PEKKO_TUNED -> new PekkoSide(true);
      case BUS -> new BusSide();
    };
  }
}
