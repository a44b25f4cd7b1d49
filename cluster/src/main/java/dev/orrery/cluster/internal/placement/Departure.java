package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.UnitTable.Row;
import java.util.List;

/**
 * Tells a leaving node when it may go. It waits for the successors, because they may need its vote
 * and because its own senders' messages wait here until a successor is listed.
 */
final class Departure {
  private final List<Row> heldBefore;
  private final long deadline;

  /** The unit that was last found wanting, which most often still is. */
  private int cursor;

  Departure(UnitTable table, long deadline) {
    this.heldBefore =
        table.sections().stream()
            .flatMap(section -> section.rows.stream())
            .filter(row -> !row.holders.isEmpty())
            .toList();
    this.deadline = deadline;
  }

  boolean isLate(long now) {
    return now - deadline >= 0;
  }

  /** Whether each unit that had a holder is with a node that stays, or no such node offers it. */
  boolean isOver() {
    for (int left = heldBefore.size(); left > 0; left--) {
      Row row = heldBefore.get(cursor);
      if (row.section.eligible > 0
          && row.section.contradiction == null
          && row.holder().filter(holder -> holder.host().isEligible()).isEmpty()) {
        return false;
      }
      cursor = (cursor + 1) % heldBefore.size();
    }
    return true;
  }
}
