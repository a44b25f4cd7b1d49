package dev.orrery.lifecycle;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The counts of events that the journal has acknowledged to each service, on any node. */
final class Totals {
  private final Map<String, NavigableSet<Long>> stored = new HashMap<>();
  private final boolean exact;

  /** Unless exact, a commit may be stored though its answer is lost, or its writer is stale. */
  Totals(boolean exact) {
    this.exact = exact;
  }

  synchronized boolean mayRecover(String name, long total) {
    return !exact || total == of(name).last();
  }

  /** Notes a commit, and says whether it could have made that count. No two make the same. */
  synchronized boolean store(String name, long total) {
    long before = of(name).last();
    return of(name).add(total) && (!exact || total == before + 1);
  }

  synchronized long latest(String name) {
    return of(name).last();
  }

  private NavigableSet<Long> of(String name) {
    return stored.computeIfAbsent(name, first -> new TreeSet<>(Set.of(0L)));
  }
}
