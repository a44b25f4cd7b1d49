package dev.orrery.cluster.internal.placement;

import java.util.List;
import java.util.Optional;

/**
 * What one node knew of placement at one moment.
 *
 * @param ready false while this node is a voter that has only just started
 * @param voters the configured voters
 * @param absentVoters those of them that this node has no link to
 * @param problems why this node cannot host, in sentences; empty when it can
 * @param units every unit that any linked node offers to host
 */
public record PlacementView(
    boolean ready,
    List<String> voters,
    List<String> absentVoters,
    List<String> problems,
    List<UnitView> units,
    Counters counters) {

  /**
   * A singleton or a shard.
   *
   * @param name the singleton's name or the entities' type
   * @param shards 0 for a singleton
   * @param holder the name of the node that holds it
   * @param instances the entities, or the singleton, alive on this node
   * @param leaseMillis what is left of this node's lease, else 0
   */
  public record UnitView(
      String name,
      int shard,
      int shards,
      Optional<String> holder,
      UnitState state,
      int instances,
      long leaseMillis) {}

  /** How many units this node has started, handed over, and lost to a lapsed lease. */
  public record Counters(long acquired, long handedOver, long lapsed) {}
}
