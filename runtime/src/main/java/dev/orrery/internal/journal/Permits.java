package dev.orrery.internal.journal;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/** Lets a bounded number in at a time, in the order in which they asked. Thread-safe. */
public final class Permits {
  private final SequencedSet<CompletableFuture<Void>> waiting = new LinkedHashSet<>();
  private int free;

  public Permits(int most) {
    free = most;
  }

  /** Completes when it is granted. Whoever asks must {@link #release} it, granted or not. */
  public synchronized CompletableFuture<Void> ask() {
    CompletableFuture<Void> permit = new CompletableFuture<>();
    if (free > 0) {
      free--;
      permit.complete(null);
    } else {
      waiting.add(permit);
    }
    return permit;
  }

  /** Passes the permit on, or gives up waiting for it. Call it once. */
  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  public void release(CompletableFuture<Void> permit) {
    CompletableFuture<Void> next;
    synchronized (this) {
      if (waiting.remove(permit)) {
        return;
      }
      if (waiting.isEmpty()) {
        free++;
        return;
      }
      next = waiting.removeFirst();
    }
    next.complete(null);
  }

  public synchronized int waiting() {
    return waiting.size();
  }
}
