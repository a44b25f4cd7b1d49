package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.address.NodeId;
import java.util.Map;
import java.util.Set;

/**
 * Tells a leaving node when it may go. It waits for the successors, because they may need its vote
 * and because its own senders' messages wait here until a successor is listed.
 */
final class Departure {
  private final Roster roster;
  private final Set<Unit> heldBefore;
  private final long deadline;

  Departure(Roster roster, long deadline) {
    this.roster = roster;
    this.heldBefore = roster.holders().keySet();
    this.deadline = deadline;
  }

  /** Whether each unit that had a holder is with a node that stays, or no such node offers it. */
  boolean isOver(long now) {
    Map<Unit, NodeId> holders = roster.holders();
    for (Family family : roster.families()) {
      var staying = roster.eligible(family);
      for (Unit unit : family.units()) {
        if (heldBefore.contains(unit)
            && !staying.isEmpty()
            && !staying.contains(holders.get(unit))) {
          return now - deadline >= 0;
        }
      }
    }
    return true;
  }
}
