package dev.orrery.cluster.internal.placement;

import java.util.List;

/**
 * What all hosts and voters must agree on.
 *
 * @param voters names or addresses, sorted; a voter's place in the list is its seat
 * @param leaseNanos T, the length of a lease
 */
record Terms(List<String> voters, long leaseNanos) {
  static final int NO_SEAT = -1;

  /** What a node with an arbiter says. No list equals it, so a node with a list stands back. */
  static final Terms ARBITER = new Terms(List.of("those of orrery.cluster.arbiter"), 0);

  Terms {
    voters = voters.stream().distinct().sorted().toList();
  }

  int majority() {
    return voters.size() / 2 + 1;
  }

  /** A grant outlasts its lease by a tenth, which is how far two clocks' rates may differ. */
  long grantNanos() {
    return leaseNanos + leaseNanos / 10;
  }

  /** Three rounds in a row may go unanswered before a lease lapses. */
  long roundNanos() {
    return leaseNanos / 4;
  }

  @Override
  public String toString() {
    if (equals(ARBITER)) {
      return "an arbiter";
    }
    return "voters " + voters + " and a lease of " + leaseNanos / 1_000_000 + " ms";
  }
}
