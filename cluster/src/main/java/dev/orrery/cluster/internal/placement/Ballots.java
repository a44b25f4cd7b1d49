package dev.orrery.cluster.internal.placement;

/**
 * Gives a process its ballots. A ballot is the charter's epoch in the high half of a long, and a
 * number in the low half. Two processes may try the same one, but a voter grants it to only one.
 */
final class Ballots {
  /** In a bid or in news, this stands for a unit that is given up. */
  static final long RELEASED = -1;

  private long epoch;
  private long highest;

  static long epochOf(long ballot) {
    return ballot >> Integer.SIZE;
  }

  void enter(long epoch) {
    this.epoch = epoch;
    highest = epoch << Integer.SIZE;
  }

  void saw(long ballot) {
    if (epochOf(ballot) == epoch) {
      highest = Math.max(highest, ballot);
    }
  }

  long next() {
    return ++highest;
  }
}
