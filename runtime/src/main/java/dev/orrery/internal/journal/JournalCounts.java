package dev.orrery.internal.journal;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What one journal has done since it was opened. Thread-safe. */
public final class JournalCounts {
  /** What can fail. */
  public enum Failure {
    /** A commit that the database did not store. */
    NOT_STORED,
    /** A commit whose outcome is unknown. */
    IN_DOUBT,
    /** A commit that the fence refused. */
    CONFLICT,
    /** A recovery for which the database did not answer. */
    NOT_RECOVERED,
    /** A recovery that met an event or state which it cannot read. */
    UNREADABLE,
    /** An attempt at a durable message. */
    MESSAGE,
    /** An attempt of a projection or subscription. */
    PROJECTION
  }

  private final Distribution commitMicros =
      new Distribution(
          250,
          500,
          1_000,
          2_500,
          5_000,
          10_000,
          25_000,
          50_000,
          100_000,
          250_000,
          1_000_000,
          2_500_000,
          10_000_000);
  private final Distribution batchSizes = new Distribution(1, 2, 4, 8, 16, 32, 64, 128, 256, 1024);
  private final AtomicLong batches = new AtomicLong();
  private final LongAdder commits = new LongAdder();
  private final LongAdder recoveries = new LongAdder();
  private final Map<Failure, Long> failures = new ConcurrentHashMap<>();
  private volatile @Nullable Exception lastCommitFailure;

  /** Returns the batch's number. */
  long batch(int appends) {
    batchSizes.add(appends);
    return batches.incrementAndGet();
  }

  void committed(Outcome outcome, long nanos) {
    commitMicros.add(nanos / 1000);
    switch (outcome) {
      case Outcome.Stored stored -> {
        commits.increment();
        if (lastCommitFailure != null) {
          lastCommitFailure = null;
        }
      }
      case Outcome.Fenced fenced -> failed(Failure.CONFLICT);
      case Outcome.Failed outage -> {
        failed(outage.mayHaveBeenStored() ? Failure.IN_DOUBT : Failure.NOT_STORED);
        if (!outage.isForItsContent()) {
          lastCommitFailure = outage.cause();
        }
      }
    }
  }

  public void recovered() {
    recoveries.increment();
  }

  public void failed(Failure kind) {
    failures.merge(kind, 1L, Long::sum);
  }

  /** From a service's asking to its outcome, whichever that is. */
  public Distribution commitMicros() {
    return commitMicros;
  }

  public Distribution batchSizes() {
    return batchSizes;
  }

  public long commits() {
    return commits.sum();
  }

  public long recoveries() {
    return recoveries.sum();
  }

  public long failures(Failure kind) {
    return failures.getOrDefault(kind, 0L);
  }

  /** Why the database failed the last commit, unless it has stored one since. */
  public Optional<Exception> lastCommitFailure() {
    return Optional.ofNullable(lastCommitFailure);
  }
}
