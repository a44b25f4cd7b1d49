package dev.orrery.cluster.internal.placement;

/** Where a singleton or a shard stands, as one node sees it. */
public enum UnitState {
  /** No node is known to hold it. */
  VACANT,
  /** Another node holds it. */
  ELSEWHERE,
  /** It runs here. */
  SERVING,
  /** Its short lease has run out, so its instances handle nothing, but keep what they have. */
  SUSPENDED,
  /** It is withdrawn, and messages for it may still be on their way here. */
  AWAITING_MARKERS,
  /** Its instances are finishing their messages. */
  DRAINING,
  /** Its instances were waiting for a unit that is moving too, so it serves for a moment more. */
  REOPENED,
  /** The drain took too long, and its instances are being stopped. */
  ABORTING,
  /** A handler will not end, so this node keeps the lease, and the unit runs nowhere. */
  STUCK,
  /** Its lease has run out, and its instances are being stopped. */
  LAPSED
}
