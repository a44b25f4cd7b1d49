package dev.orrery.benchmarks.measure;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Objects;

/** This JVM's heap. */
public final class Heap {
  private Heap() {}

  /** The bytes in use after a full collection. */
  public static long live() {
    System.gc();
    // The current usage would count the buffers that threads have taken since, megabytes each.
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  /**
   * Allocates until the first collection. Otherwise a workload that allocates slowly would still be
   * paying for the first touch of each page in its measured rounds.
   */
  public static void touchYoungGeneration() {
    byte[][] garbage = new byte[256][];
    long before = collections();
    while (collections() == before) {
      for (int i = 0; i < garbage.length; i++) {
        garbage[i] = new byte[16 * 1024];
      }
    }
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
