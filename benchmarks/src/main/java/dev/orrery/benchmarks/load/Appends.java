package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Calls to durable callees, each of which commits one event before it answers. */
public final class Appends {
  private Appends() {}

  /** Measures all the callers and then one, and checks that each answer has its event. */
  public static void measure(Meter meter, List<Consumer<Calls>> callers, Callable<Long> stored)
      throws Exception {
    var answered = new AtomicLong();
    meter.rate("100 writers", counted(Calls.batch(callers), answered));
    meter.rate("1 writer", counted(Calls.batch(callers.subList(0, 1)), answered));
    Check.equal("Events in the journal", answered.get(), stored.call());
  }

  private static Meter.Batch counted(Meter.Batch batch, AtomicLong total) {
    return calls -> {
      long done = batch.run(calls);
      total.addAndGet(done);
      return done;
    };
  }
}
