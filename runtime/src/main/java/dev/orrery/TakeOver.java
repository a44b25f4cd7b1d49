package dev.orrery;

/**
 * How soon another node takes over a singleton or a shard whose holder has crashed, frozen or been
 * cut off. Either way, only one node at a time begins to handle its messages.
 */
public enum TakeOver {
  /**
   * Within about 2 s of a crash, and 3.5 s of silence. A holder that is cut off suspends its
   * instances, so their {@code onStop} may run after the successors have started. It needs {@code
   * orrery.cluster.arbiter}.
   */
  QUICK,

  /**
   * After about 9 s. A holder that is cut off stops its instances, and so runs their {@code
   * onStop}, before the successors start.
   */
  AFTER_STOP
}
