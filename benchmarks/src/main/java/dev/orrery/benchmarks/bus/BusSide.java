package dev.orrery.benchmarks.bus;

import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Latency;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Side;
import dev.orrery.benchmarks.measure.Workload;
import java.io.IOException;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The event bus alone, which shows what Orrery's transport allows. */
public final class BusSide implements Side {
  private @Nullable BusPair shared;

  /** Starts nothing until it runs a workload. */
  public BusSide() {}

  @Override
  public void run(Workload workload, Meter meter) throws Exception {
    if (workload == Workload.REMOTE_STREAM_TLS) {
      try (var folder = Scratch.create();
          var pair = new BusPair(Certificate.create(folder.folder()))) {
        pair.stream(meter);
      }
      return;
    }
    if (shared == null) {
      shared = new BusPair(null);
    }
    switch (workload) {
      case REMOTE_STREAM -> shared.stream(meter);
      case REMOTE_ROUND_TRIP ->
          Calls.measureFirst(meter, Collections.nCopies(Calls.CALLERS, shared::call));
      case REMOTE_LATENCY -> Latency.measure(meter, shared::ask);
      default -> throw new IllegalArgumentException("The bare bus takes no part in " + workload);
    }
  }

  @Override
  public void close() throws IOException {
    if (shared != null) {
      shared.close();
    }
  }
}
