package dev.orrery.internal.entity;

/**
 * A singleton or a shard while it runs on this node. Its holder calls these methods in the order in
 * which they stand here, and may skip any. None blocks or runs user code.
 */
public interface Running {
  /** The lease is valid again. It costs nothing if no instance has waited for that. Any time. */
  void resume();

  /** As {@link #withdraw}, but senders on this node still reach it. */
  void withdrawFromPeers();

  /** Takes the unit out of the directory. Messages that are on their way are still handled. */
  void withdraw();

  /** Takes no more messages, and stops each instance when it has handled those that it has. */
  void drain();

  /**
   * Undoes the two steps above if the drain is stuck: an instance is in a call to a name or a shard
   * that has no holder, perhaps because that is being drained too. Tells whether it did.
   */
  boolean reopenIfStalled();

  /** Withdraws the unit and stops each instance after its current message. */
  void abort();

  /** How many instances are alive. Any thread may ask. */
  int instances();
}
