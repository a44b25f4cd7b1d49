package dev.orrery.cluster.internal.sampling;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Times mailboxes without stamping a message. Each round looks at the next services in turn, notes
 * the number of the last message of any that has a backlog, and sees which earlier notes have been
 * reached. So it measures how long a message that came then would have waited, to within a round.
 * It has no thread and no clock.
 */
final class MailboxWaits {
  static final int MAX_MARKS = 4096;
  private static final int LOOKS_PER_ROUND = 1000;
  private static final int MARKS_PER_ROUND = 32;

  /** Past the last bucket, so nothing is learnt by waiting on. */
  private static final long GIVE_UP_NANOS = 61_000_000_000L;

  private record Mark(Cell<?> cell, int last, long nanos) {}

  private final List<Mark> marks = new ArrayList<>();
  private final Registry registry;
  private final Types types;
  private long afterId;
  private long lastRoundNanos;

  MailboxWaits(Registry registry, Types types) {
    this.registry = registry;
    this.types = types;
  }

  /** The suspects are always looked at: among a million services their turn would seldom come. */
  void round(long nanos, List<Resident<?>> suspects) {
    // It was taken at some time between the two rounds.
    long takenAt = nanos - (nanos - lastRoundNanos) / 2;
    marks.removeIf(mark -> hasEnded(mark, takenAt));
    lastRoundNanos = nanos;
    int room = Math.min(MAX_MARKS, marks.size() + MARKS_PER_ROUND);
    suspects.forEach(suspect -> mark(suspect, nanos, room));
    Iterator<Resident<?>> next = registry.residents(afterId).iterator();
    for (int i = 0; i < LOOKS_PER_ROUND && marks.size() < room && next.hasNext(); i++) {
      Resident<?> resident = next.next();
      afterId = ((Address.Fixed) resident.address()).id();
      if (resident.backlog() > 0 && !suspects.contains(resident)) {
        mark(resident, nanos, room);
      }
    }
    if (!next.hasNext()) {
      afterId = 0;
    }
  }

  private void mark(Resident<?> resident, long nanos, int room) {
    int taken = resident.taken();
    int backlog = resident.backlog();
    if (backlog > 0 && marks.size() < room && resident instanceof Cell<?> cell) {
      marks.add(new Mark(cell, taken + backlog, nanos));
    }
  }

  private boolean hasEnded(Mark mark, long takenAt) {
    long waited = takenAt - mark.nanos;
    if (mark.cell.taken() - mark.last < 0 && mark.cell.backlog() > 0 && waited < GIVE_UP_NANOS) {
      return false;
    }
    types.of(mark.cell).waits.add(waited, 1);
    return true;
  }
}
