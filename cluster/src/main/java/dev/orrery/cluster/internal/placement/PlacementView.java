package dev.orrery.cluster.internal.placement;

import java.util.List;
import java.util.Optional;

/**
 * What one node knew of placement at one moment.
 *
 * @param ready false while this node is a voter that has only just started
 * @param charter empty with a list of voters
 * @param voters those of the list, or of the charter, with the voters to be during a change
 * @param absentVoters those of them that this node does not reach
 * @param problems why this node cannot host, in sentences; empty when it can
 * @param units every unit that any linked node offers to host
 */
public record PlacementView(
    boolean ready,
    Optional<CharterView> charter,
    List<String> voters,
    List<String> absentVoters,
    List<String> problems,
    List<UnitView> units,
    Counters counters) {

  /**
   * The latest charter that this node knows.
   *
   * @param next the voters to be, during a change; otherwise empty
   * @param arbiterProblem why this node's last call to the arbiter failed, if it did
   */
  public record CharterView(
      long epoch,
      List<String> voters,
      List<String> next,
      boolean challenged,
      Optional<String> arbiterProblem) {}

  /**
   * A singleton or a shard.
   *
   * @param name the singleton's name or the entities' type
   * @param shards 0 for a singleton
   * @param holder the name of the node that holds it
   * @param instances the entities, or the singleton, alive on this node
   * @param leaseMillis what is left of this node's lease, else 0
   * @param ballot its holder's, as far as this node knows; 0 with a list of voters
   * @param why why it is vacant, or here and not serving; otherwise empty
   */
  public record UnitView(
      String name,
      int shard,
      int shards,
      Optional<String> holder,
      UnitState state,
      int instances,
      long leaseMillis,
      long ballot,
      String why) {}

  /** How many units this node has started, handed over, lost to a lapsed lease, and suspended. */
  public record Counters(long acquired, long handedOver, long lapsed, long suspended) {}
}
