package dev.orrery.internal.journal;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/** Lets a bounded number in at a time, in the order in which they asked. Thread-safe. */
public final class Turns {
  private final SequencedSet<CompletableFuture<Void>> waiting = new LinkedHashSet<>();
  private int free;

  public Turns(int most) {
    free = most;
  }

  /** Completes when the turn has come. Whoever asks must {@link #end} it, come or not. */
  public synchronized CompletableFuture<Void> ask() {
    CompletableFuture<Void> turn = new CompletableFuture<>();
    if (free > 0) {
      free--;
      turn.complete(null);
    } else {
      waiting.add(turn);
    }
    return turn;
  }

  /** Gives the turn to the next, or gives up waiting for it. Call it once. */
  public void end(CompletableFuture<Void> turn) {
    CompletableFuture<Void> next;
    synchronized (this) {
      if (waiting.remove(turn)) {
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
