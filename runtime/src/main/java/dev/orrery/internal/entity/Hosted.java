package dev.orrery.internal.entity;

import java.util.function.BooleanSupplier;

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
   * @param leased asked from any thread before each message
   * @param stopped run once, on any thread, when a drain or an abort has ended every instance
   */
  Running start(int shard, BooleanSupplier leased, Runnable stopped);
}
