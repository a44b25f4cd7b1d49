package dev.orrery.internal.message;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.timer.Timers;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs a few dead letters a second and counts the rest. The writing is left to another thread,
 * since a sender may hold a lock that the timers or a link need. For any thread.
 */
final class DeadLetterLog {
  static final Logger LOG = LoggerFactory.getLogger("dev.orrery.DeadLetter");
  private static final long SECOND_NANOS = 1_000_000_000;

  private final NodeId node;
  private final int perSecond;
  private final Timers timers;
  private final Callbacks callbacks;

  /** Its head stays until it is written. */
  private final ArrayDeque<String> unwritten = new ArrayDeque<>();

  private long second = -1;
  private int logged;
  private long unlogged;
  private volatile boolean closed;

  DeadLetterLog(NodeId node, int perSecond, Timers timers, Callbacks callbacks) {
    this.node = node;
    this.perSecond = perSecond;
    this.timers = timers;
    this.callbacks = callbacks;
  }

  void add(Undelivered letter) {
    String first = queue(letter);
    if (first == null) {
      return;
    }
    if (closed) {
      writeFrom(first);
    } else {
      callbacks.run(() -> writeFrom(first));
    }
  }

  /** From now on nothing keeps the JVM alive for another thread, so each sender writes itself. */
  void close() {
    closed = true;
  }

  /** Returns the letter's line if no thread is writing, and so the caller must see to it. */
  private synchronized @Nullable String queue(Undelivered letter) {
    long now = timers.now() / SECOND_NANOS;
    logged = now == second ? logged : 0;
    second = now;
    if (logged >= perSecond || unwritten.size() >= 2L * perSecond) {
      unlogged++;
      return null;
    }
    String more = unlogged == 0 ? "" : " (and " + unlogged + " before it that were not logged)";
    unwritten.add(letter + more);
    logged++;
    unlogged = 0;
    return unwritten.size() == 1 ? unwritten.peek() : null;
  }

  synchronized boolean isIdle() {
    return unwritten.isEmpty();
  }

  private void writeFrom(String first) {
    for (String line = first; line != null; line = next()) {
      try {
        LOG.warn("Dead letter on {}: {}", node, line);
      } catch (OutOfMemoryError e) {
        // It is counted all the same.
      }
    }
  }

  private synchronized @Nullable String next() {
    unwritten.remove();
    return unwritten.peek();
  }
}
