package dev.orrery.internal.monitor;

import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.registry.Resident;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports mailboxes that fill up, each again when it has doubled. For the monitor's thread. */
final class Backlogs {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Monitor");

  private final Set<Resident<?>> backlogged;
  private final int firstThreshold;
  private final LogLimit logLimit;
  private final Map<Resident<?>, Long> nextThreshold = new HashMap<>();

  /** Writers add to the set, and this takes out what is small again. */
  Backlogs(Set<Resident<?>> backlogged, int firstThreshold, LogLimit logLimit) {
    this.backlogged = backlogged;
    this.firstThreshold = firstThreshold;
    this.logLimit = logLimit;
  }

  /** Writes at most one line, about the worst of those that have grown. */
  void report() {
    Resident<?> worst = null;
    int longest = 0;
    int grown = 0;
    for (Iterator<Resident<?>> each = backlogged.iterator(); each.hasNext(); ) {
      Resident<?> resident = each.next();
      int backlog = resident.backlog();
      if (backlog <= firstThreshold / 4) {
        each.remove();
        nextThreshold.remove(resident);
      } else if (hasGrown(resident, backlog)) {
        grown++;
        worst = backlog > longest ? resident : worst;
        longest = Math.max(longest, backlog);
      }
    }
    if (worst != null) {
      logLimit.warn(
          LOG,
          "{} has a backlog of {} messages{}; senders can use send to keep pace with it",
          worst.label(),
          longest,
          grown == 1 ? "" : ", the longest of " + grown + " that have grown");
    }
  }

  private boolean hasGrown(Resident<?> resident, int backlog) {
    long threshold = nextThreshold.getOrDefault(resident, (long) firstThreshold);
    if (backlog <= threshold) {
      return false;
    }
    while (backlog > threshold) {
      threshold *= 2;
    }
    nextThreshold.put(resident, threshold);
    return true;
  }
}
