package dev.orrery.internal.dispatch;

import java.util.ArrayDeque;

/** The right to run inside one service, which its tasks get in the order they asked. */
public final class Baton {
  private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();

  /** The task that makes a baton holds it. */
  private boolean held = true;

  /** Runs {@code grant} as soon as the baton is free, which makes it the holder. */
  public void request(Runnable grant) {
    synchronized (this) {
      if (held) {
        waiting.add(grant);
        return;
      }
      held = true;
    }
    grant.run();
  }

  public synchronized boolean isWanted() {
    return !waiting.isEmpty();
  }

  void release() {
    Runnable next;
    synchronized (this) {
      next = waiting.poll();
      held = next != null;
    }
    if (next != null) {
      next.run();
    }
  }
}
