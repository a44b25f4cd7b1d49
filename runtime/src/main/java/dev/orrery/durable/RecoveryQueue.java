package dev.orrery.durable;

import dev.orrery.internal.journal.Permits;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Lets a bounded number of services recover at a time. If one finds the database silent, those that
 * were waiting behind it fail with it, as each would otherwise take as long to find the same.
 * Thread-safe.
 */
final class RecoveryQueue {
  /** One service's place in the queue. For that service's turns. */
  final class Place {
    private final @Nullable Object silenceBefore = silence;
    private final CompletableFuture<Void> permit = permits.ask();

    boolean isFirst() {
      return permit.isDone();
    }

    void whenFirst(Runnable action) {
      var unused = permit.thenRun(action);
    }

    void recover(History<?, ?> history) {
      Object latest = silence;
      if (latest != null && !latest.equals(silenceBefore)) {
        throw new JournalException.NotRecovered(
            history.stream(), "it gave others no answer within orrery.durable.timeout", false);
      }
      try {
        history.recover();
        silence = null;
      } catch (JournalException.NotRecovered e) {
        if (e.timedOut) {
          silence = e;
        }
        throw e;
      }
    }

    void leave() {
      permits.release(permit);
    }
  }

  private final Permits permits;

  /** The last recovery that timed out, unless one has succeeded since. */
  private volatile @Nullable Object silence;

  RecoveryQueue(Permits permits) {
    this.permits = permits;
  }

  Place enter() {
    return new Place();
  }
}
