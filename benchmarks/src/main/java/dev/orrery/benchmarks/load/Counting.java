package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A thread that is not the runtime's floods one service. */
public sealed interface Counting {
  /** Adds one. */
  record Increment() implements Counting {}

  /** Takes the count, which starts again at zero. */
  record Take(CompletableFuture<Long> count) implements Counting {}

  /** Times from the first message until the last has been handled. */
  static void measure(Meter meter, Consumer<Counting> counter) throws Exception {
    int messages = meter.effort().size(5_000_000);
    meter.rounds(
        () -> {
          long start = System.nanoTime();
          flood(counter, messages);
          return Meter.perSecond(messages, start);
        });
  }

  /** Sends that many increments, and checks that all were counted. */
  static void flood(Consumer<Counting> counter, int messages) throws Exception {
    var increment = new Increment();
    for (int i = 0; i < messages; i++) {
      counter.accept(increment);
    }
    var take = new Take(new CompletableFuture<>());
    counter.accept(take);
    Check.equal("The count", messages, Check.await(take.count()));
  }
}
