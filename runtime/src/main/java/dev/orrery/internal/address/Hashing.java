package dev.orrery.internal.address;

/** The hash that spreads keys, ids and shards. Nodes of different releases must agree on it. */
public final class Hashing {
  private Hashing() {}

  /** The finalizer of SplitMix64. */
  public static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  /** The shard of an entity. */
  public static int shardOf(String id, int shards) {
    return Math.floorMod(mix(id.hashCode()), shards);
  }
}
