package dev.orrery.cluster.internal.link;

/** Where a link stands. */
public enum LinkState {
  /** Parcels wait, for a bounded time, for the member and its handshake. */
  CONNECTING,
  /** Parcels flow. */
  UP,
  /** Parcels fail at once, until the member is heard from again. */
  DOWN,
  /** One of the two nodes has left for good. */
  CLOSED
}
