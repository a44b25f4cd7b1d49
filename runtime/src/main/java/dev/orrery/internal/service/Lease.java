package dev.orrery.internal.service;

/** The right to run a singleton or a shard on this node. Any thread asks, before each message. */
public interface Lease {
  /** That of a node outside a cluster. */
  Lease FOREVER = () -> State.VALID;

  /** What the holder may do. */
  enum State {
    VALID,
    /** It has lapsed, and may become valid again. */
    SUSPENDED,
    /** For good. */
    LOST
  }

  State state();

  /** A number that is higher for each later holder of the unit; 0 where there is none. */
  default long ballot() {
    return 0;
  }
}
