package dev.orrery.benchmarks.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.orrery.benchmarks.measure.Check;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** Asks each of 300 entities afresh every 100 ms, whether or not it has answered before. */
final class Poller implements AutoCloseable {
  private static final int ENTITIES = 300;
  private static final long PERIOD_MILLIS = 100;
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** What became of the calls that were made from one moment until the next period began. */
  static final class Period {
    private final Map<Integer, Long> hosts = new ConcurrentHashMap<>();
    private final CompletableFuture<Long> allAnswered = new CompletableFuture<>();
    private final AtomicLong longestNanos = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();

    /** Waits until every entity has answered, and says at which {@link System#nanoTime}. */
    long awaitAll() throws Exception {
      return allAnswered.get(LIMIT.toMillis(), MILLISECONDS);
    }

    long hosts() {
      return hosts.values().stream().distinct().count();
    }

    /** The longest that a call has waited. Throws if one has failed. */
    double longestSeconds() {
      Check.equal("Calls that failed", 0, failures.get());
      return longestNanos.get() / 1e9;
    }

    private void answered(int entity, long host, long askedNanos) {
      long nowNanos = System.nanoTime();
      longestNanos.accumulateAndGet(nowNanos - askedNanos, Math::max);
      hosts.put(entity, host);
      if (hosts.size() == ENTITIES) {
        allAnswered.complete(nowNanos);
      }
    }
  }

  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final Shards shards;
  private volatile Period period = new Period();

  Poller(Shards shards) {
    this.shards = shards;
  }

  /** Begins to ask, and gives the first period. */
  Period start() {
    Period first = period;
    var unused = clock.scheduleAtFixedRate(this::askAll, 0, PERIOD_MILLIS, MILLISECONDS);
    return first;
  }

  Period nextPeriod() {
    Period next = new Period();
    period = next;
    return next;
  }

  @Override
  public void close() {
    clock.shutdownNow();
  }

  private void askAll() {
    for (int i = 0; i < ENTITIES; i++) {
      int entity = i;
      Period during = period;
      long askedNanos = System.nanoTime();
      var unused =
          shards
              .ask(entity)
              .whenComplete(
                  (host, failure) -> {
                    if (failure == null) {
                      during.answered(entity, host, askedNanos);
                    } else {
                      during.failures.incrementAndGet();
                    }
                  });
    }
  }
}
