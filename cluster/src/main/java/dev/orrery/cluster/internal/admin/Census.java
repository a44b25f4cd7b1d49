package dev.orrery.cluster.internal.admin;

import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one walk through a node's services found. The runtime keeps no such totals, since every
 * message would pay for them.
 *
 * @param busiest the first few by backlog, and the first few by busy time
 */
record Census(long services, long backlog, long longestBacklog, List<Resident<?>> busiest) {
  private static final int BUSIEST = 8;

  static Census take(Registry registry) {
    Ranking byBacklog = new Ranking(Ranking.By.BACKLOG, BUSIEST);
    Ranking byBusyTime = new Ranking(Ranking.By.BUSY, BUSIEST);
    LongSummaryStatistics backlogs = new LongSummaryStatistics();
    registry
        .residents(0)
        .forEach(
            resident -> {
              backlogs.accept(resident.backlog());
              byBacklog.offer(resident);
              byBusyTime.offer(resident);
            });
    return new Census(
        backlogs.getCount(),
        backlogs.getSum(),
        Math.max(0, backlogs.getMax()),
        Stream.concat(byBacklog.leaders().stream(), byBusyTime.leaders().stream())
            .distinct()
            .toList());
  }

  /** Shares a census among scrapers and pages, so that together they take a tenth of a core. */
  static final class Latest {
    private static final int REST_PER_WALK = 9;

    private final Registry registry;
    private @Nullable Census census;
    private long staleAtNanos;

    Latest(Registry registry) {
      this.registry = registry;
    }

    synchronized Census get() {
      long start = System.nanoTime();
      if (census == null || start - staleAtNanos >= 0) {
        census = take(registry);
        long end = System.nanoTime();
        staleAtNanos = end + REST_PER_WALK * (end - start);
      }
      return census;
    }
  }
}
