package dev.orrery.cluster.internal.admin;

import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the first few of any number of services. Ties go to the one with more messages handled. */
final class Ranking {
  enum By {
    BACKLOG,
    BUSY
  }

  /** The figures are copied, because a service's own change while it is being compared. */
  private record Entry(Resident<?> resident, long score, long handled) {}

  private static final Comparator<Entry> ORDER =
      Comparator.comparingLong(Entry::score).thenComparingLong(Entry::handled);

  private final PriorityQueue<Entry> leaders = new PriorityQueue<>(ORDER);
  private final By by;
  private final int size;

  Ranking(By by, int size) {
    this.by = by;
    this.size = size;
  }

  void offer(Resident<?> resident) {
    long backlog = resident.backlog();
    long busy = resident instanceof Cell<?> cell ? new ServiceView(cell).busyMillis() : 0;
    long score =
        by == By.BACKLOG ? (backlog << Integer.SIZE) + busy : (busy << Integer.SIZE) + backlog;
    Entry entry = new Entry(resident, score, Integer.toUnsignedLong(resident.taken()));
    if (leaders.size() < size) {
      leaders.add(entry);
    } else if (ORDER.compare(entry, leaders.element()) > 0) {
      leaders.remove();
      leaders.add(entry);
    }
  }

  List<Resident<?>> leaders() {
    return leaders.stream().sorted(ORDER.reversed()).<Resident<?>>map(Entry::resident).toList();
  }
}
