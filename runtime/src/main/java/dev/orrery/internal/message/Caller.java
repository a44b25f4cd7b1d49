package dev.orrery.internal.message;

/** Whoever waits to hear about a letter, on this node or another. Only the first news counts. */
public interface Caller {
  /** The backlog ahead of a sent message is now below the capacity. */
  void admit();

  /** No answer will come. */
  void abort(Failure failure);

  /** Whether it is known here that the caller has had its news. */
  boolean isDone();

  /** Whether the caller has given up, or will have by that time of this node's timers. */
  default boolean endsBy(long time) {
    return false;
  }

  /** Says what its message waits for, should the call time out. */
  default void delayedBy(String cause) {}
}
