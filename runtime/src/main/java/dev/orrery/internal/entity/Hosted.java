package dev.orrery.internal.entity;

import dev.orrery.internal.service.Lease;

/** A singleton or a type of entity that this node can run, once it is told which units are its. */
public interface Hosted {
  /** What {@link #shards} is for a singleton. */
  int SINGLETON = 0;

  /** The singleton's name or the entities' type. */
  String name();

  /** How many shards the type has, or {@link #SINGLETON}. */
  int shards();

  /**
   * Starts a unit and lists it in the directory. It neither blocks nor runs user code.
   *
   * @param shard which one; 0 for a singleton
   * @param stopped run once, on any thread, when a drain or an abort has ended every instance
   */
  Running start(int shard, Lease lease, Runnable stopped);
}
