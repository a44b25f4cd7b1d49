package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A caller's job: that many calls, one at a time. The callee answers a number with the next one,
 * and each answer is the next question, so from zero the last answer is the count.
 */
public record Calls(long count, CompletableFuture<Long> lastAnswer) {
  /** The timeout of every call. */
  public static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** How many callers a concurrent workload has. */
  public static final int CALLERS = 100;

  /** Measures all the callers at once. */
  public static void measure(Meter meter, List<Consumer<Calls>> callers) throws Exception {
    meter.rate("", batch(callers));
  }

  /** Measures the first caller alone, after all have warmed up what one would be slow to. */
  public static void measureFirst(Meter meter, List<Consumer<Calls>> callers) throws Exception {
    meter.warmUp(batch(callers));
    meter.rate("", batch(callers.subList(0, 1)));
  }

  /** Shares a number of calls among the callers. */
  public static Meter.Batch batch(List<Consumer<Calls>> callers) {
    return calls -> {
      long each = Math.ceilDiv(calls, callers.size());
      List<Calls> jobs = callers.stream().map(caller -> start(caller, each)).toList();
      for (Calls job : jobs) {
        Check.equal("A caller's last answer", each, Check.await(job.lastAnswer()));
      }
      return each * callers.size();
    };
  }

  private static Calls start(Consumer<Calls> caller, long count) {
    var job = new Calls(count, new CompletableFuture<>());
    caller.accept(job);
    return job;
  }
}
