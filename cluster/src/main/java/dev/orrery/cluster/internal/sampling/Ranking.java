package dev.orrery.cluster.internal.sampling;

import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the first few of any number of services. Ties go to the one with more messages handled. */
public final class Ranking {
  /** The figures are copied, because a service's own change while it is being compared. */
  private record Entry(Resident<?> resident, long score, long handled) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparingLong(Entry::score).thenComparingLong(Entry::handled);

  private final PriorityQueue<Entry> leaders = new PriorityQueue<>(ORDER);
  private final int size;

  public Ranking(int size) {
    this.size = size;
  }

  public static long byBacklog(Resident<?> resident) {
    return ((long) resident.backlog() << Integer.SIZE) + busyMillis(resident);
  }

  public static long byBusyTime(Resident<?> resident) {
    return (busyMillis(resident) << Integer.SIZE) + resident.backlog();
  }

  public void offer(Resident<?> resident, long score) {
    Entry entry = new Entry(resident, score, Integer.toUnsignedLong(resident.taken()));
    if (leaders.size() < size) {
      leaders.add(entry);
    } else if (ORDER.compare(entry, leaders.element()) > 0) {
      leaders.remove();
      leaders.add(entry);
    }
  }

  public List<Resident<?>> leaders() {
    return leaders.stream().sorted(ORDER.reversed()).<Resident<?>>map(Entry::resident).toList();
  }

  private static long busyMillis(Resident<?> resident) {
    return resident instanceof Cell<?> cell ? new ServiceView(cell).busyMillis() : 0;
  }
}
