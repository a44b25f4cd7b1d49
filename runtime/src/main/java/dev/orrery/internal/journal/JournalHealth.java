package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.internal.dispatch.Machine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the database says of a journal's projections and messages. It is asked only when somebody
 * looks, by one query at a time, and nobody waits long for it. Thread-safe.
 */
public final class JournalHealth {
  private static final int PARKED_LISTED = 100;
  private static final long SLOW_NANOS = SECONDS.toNanos(2);

  /** A projection and how far behind it is. */
  public record Following(ProjectionTable.Row row, ProjectionTable.Lag lag) {}

  /** With a problem, the rest is what was last known. */
  public record Report(
      @Nullable String problem,
      List<Following> projections,
      MessageTable.Backlog messages,
      List<MessageTable.Row> parked) {
    private Report with(@Nullable String newProblem) {
      return new Report(newProblem, projections, messages, parked);
    }
  }

  private record Look(long startedAtNanos, CompletableFuture<Void> done) {}

  private final Store store;
  private final Machine machine;
  private volatile Report last =
      new Report(null, List.of(), new MessageTable.Backlog(0, 0, 0), List.of());
  private @Nullable Look look;

  JournalHealth(Store store, Machine machine) {
    this.store = store;
    this.machine = machine;
  }

  /** Asks again if the last report is older than that, and blocks for at most the patience. */
  public Report report(Duration maxAge, Duration patience) {
    long askedAtNanos = machine.nanoTime();
    Look current = lookNoOlderThan(maxAge);
    long deadline = current.startedAtNanos + patience.toNanos();
    boolean answered = await(current, deadline);
    if (answered && askedAtNanos - current.startedAtNanos > maxAge.toNanos()) {
      // It was already under way, and may have missed what the caller has just changed.
      current = lookNoOlderThan(maxAge);
      answered = await(current, deadline);
    }
    long waited = machine.nanoTime() - current.startedAtNanos;
    if (!answered && waited > SLOW_NANOS) {
      return last.with("it has not answered for " + NANOSECONDS.toSeconds(waited) + " s");
    }
    return last.problem != null
        ? last
        : last.with(
            store
                .counts()
                .lastCommitFailure()
                .map(e -> "the last commit failed: " + e.getMessage())
                .orElse(null));
  }

  private boolean await(Look awaited, long deadline) {
    return machine.await(awaited.done, "the journal's database", deadline - machine.nanoTime());
  }

  private synchronized Look lookNoOlderThan(Duration maxAge) {
    long now = machine.nanoTime();
    if (look == null || (look.done.isDone() && now - look.startedAtNanos >= maxAge.toNanos())) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      machine.startVirtual("orrery-journal-health", () -> refresh(done));
      look = new Look(now, done);
    }
    return look;
  }

  private void refresh(CompletableFuture<Void> done) {
    try {
      if (store.schema().isCurrent()) {
        List<Following> projections = new ArrayList<>();
        for (ProjectionTable.Row row : store.projections().all()) {
          projections.add(new Following(row, store.projections().lag(row)));
        }
        MessageTable messages = store.messages();
        last = new Report(null, projections, messages.backlog(), messages.parked(PARKED_LISTED));
      } else {
        last = last.with(null);
      }
    } catch (SQLException e) {
      last = last.with(String.valueOf(e.getMessage()));
    } finally {
      done.complete(null);
    }
  }
}
