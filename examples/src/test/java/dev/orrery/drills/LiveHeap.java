package dev.orrery.drills;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/** What this JVM's heap holds, without garbage. */
public final class LiveHeap {
  private LiveHeap() {}

  /** As a collection leaves it: the current usage would count what was allocated since. */
  public static long bytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
