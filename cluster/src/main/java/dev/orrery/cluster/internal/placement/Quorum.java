package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.internal.address.NodeId;
import java.util.List;
import java.util.function.Predicate;

/** The majorities of one epoch. A set of voters is a mask, with a bit for each of the seats. */
final class Quorum {
  final List<NodeId> seats;
  private final long voters;
  private final long next;

  Quorum(Charter charter) {
    this.seats = charter.seats().stream().map(Seat::process).toList();
    this.voters = maskOf(charter.voters().stream().map(Seat::process).toList()::contains);
    this.next = maskOf(charter.next().stream().map(Seat::process).toList()::contains);
  }

  long maskOf(Predicate<NodeId> which) {
    long mask = 0;
    for (int seat = 0; seat < seats.size(); seat++) {
      mask |= which.test(seats.get(seat)) ? 1L << seat : 0;
    }
    return mask;
  }

  /** During a change, a lease needs both majorities. */
  boolean isMetBy(long mask) {
    return hasVoters(mask) && hasNext(mask);
  }

  boolean hasVoters(long mask) {
    return isMajority(mask, voters);
  }

  boolean hasNext(long mask) {
    return next == 0 || isMajority(mask, next);
  }

  private static boolean isMajority(long mask, long of) {
    return 2 * Long.bitCount(mask & of) > Long.bitCount(of);
  }
}
