package dev.orrery.cluster.internal.sampling;

import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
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
public record Census(long services, long backlog, long longestBacklog, List<Resident<?>> busiest) {
  /** As many as the console lists of all nodes, since they may all be on one. */
  public static final int BUSIEST = 12;

  /** It also brings each type's counts of services and messages up to date. */
  private static Census take(Registry registry, Types types) {
    Ranking byBacklog = new Ranking(BUSIEST);
    Ranking byBusyTime = new Ranking(BUSIEST);
    LongSummaryStatistics backlogs = new LongSummaryStatistics();
    types.all().forEach(ServiceType::beginWalk);
    registry
        .residents(0)
        .forEach(
            resident -> {
              backlogs.accept(resident.backlog());
              byBacklog.offer(resident, Ranking.byBacklog(resident));
              byBusyTime.offer(resident, Ranking.byBusyTime(resident));
              if (resident instanceof Cell<?> cell) {
                types.of(cell).walked(cell.progress());
              }
            });
    types.all().forEach(ServiceType::endWalk);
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
    private final Types types;
    private @Nullable Census census;
    private long staleAtNanos;

    Latest(Registry registry, Types types) {
      this.registry = registry;
      this.types = types;
    }

    synchronized Census get() {
      long start = System.nanoTime();
      if (census == null || start - staleAtNanos >= 0) {
        census = take(registry, types);
        long end = System.nanoTime();
        staleAtNanos = end + REST_PER_WALK * (end - start);
      }
      return census;
    }
  }
}
