package dev.orrery.internal.dispatch;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The virtual threads that workers have to wake. Waking one from another core is dear, and from its
 * own core cheap. So a worker wakes only the first, and that one wakes all that have lined up
 * behind it by the time it runs. The monitor does so too, since the first may find every carrier
 * pinned by those behind it.
 */
final class Wakeups {
  private final AtomicReference<@Nullable Wait> newest = new AtomicReference<>();

  /** Lines a wait up. If true it is the first, and its thread must be woken to {@link #wakeAll}. */
  boolean join(Wait wait) {
    while (true) {
      Wait before = newest.get();
      wait.neighbour = before;
      if (newest.compareAndSet(before, wait)) {
        return before == null;
      }
    }
  }

  /** Empties the line, and wakes its threads from the oldest on. */
  void wakeAll() {
    Wait oldest = null;
    for (Wait wait = newest.getAndSet(null); wait != null; ) {
      Wait older = wait.neighbour;
      wait.neighbour = oldest;
      oldest = wait;
      wait = older;
    }
    for (Wait wait = oldest; wait != null; wait = wait.neighbour) {
      wait.wake();
    }
  }
}
