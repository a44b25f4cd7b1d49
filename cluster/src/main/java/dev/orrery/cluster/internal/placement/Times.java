package dev.orrery.cluster.internal.placement;

/**
 * This node's times under a charter. Nodes need not agree on them: each ask says how long its
 * grants must last, and the charter records the longest.
 *
 * @param quickNanos the lease of a {@code QUICK} unit
 * @param leaseNanos the lease of an {@code AFTER_STOP} unit, and how long a {@code QUICK} one is
 *     kept without a majority
 * @param silenceNanos how long a member may be silent before others stand for its units
 * @param permitNanos how long a voter goes on granting after it has begun a read of the charter
 */
record Times(long quickNanos, long leaseNanos, long silenceNanos, long permitNanos) {
  long lease(boolean quick) {
    return quick ? quickNanos : leaseNanos;
  }

  /** Both leave at least the tenth by which two clocks' rates may differ. */
  long grant(boolean quick) {
    return quick ? quickNanos * 9 / 5 : leaseNanos + leaseNanos / 10;
  }

  /** For how long after a lease its grants are sure to run, whatever the clocks' rates. */
  long margin(boolean quick) {
    return quick ? quickNanos / 2 : 0;
  }

  /** How long a unit stays suspended. */
  long grace(boolean quick) {
    return quick ? Math.max(0, leaseNanos - quickNanos) : 0;
  }

  long renewalNanos() {
    return Math.min(quickNanos, leaseNanos) / 5;
  }
}
