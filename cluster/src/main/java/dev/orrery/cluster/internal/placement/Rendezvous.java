package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.address.Hashing;
import dev.orrery.internal.address.NodeId;

/**
 * Picks a unit's node by the highest score. A score depends on nothing but the unit and the node,
 * so a node that comes takes only what it wins, and one that goes moves only what it had. Scores go
 * by name, so a restarted node gets its shards back. All releases must score alike.
 */
final class Rendezvous {
  private Rendezvous() {}

  /** The part of a score that comes from the unit. */
  static long salt(Unit unit) {
    return Hashing.mix(Hashing.mix(unit.layout().name().hashCode()) + unit.shard());
  }

  static boolean beats(long salt, NodeId node, NodeId other) {
    long score = Hashing.mix(salt ^ node.name().hashCode());
    long otherScore = Hashing.mix(salt ^ other.name().hashCode());
    return score != otherScore
        ? score > otherScore
        : Hashing.mix(salt ^ node.incarnation()) > Hashing.mix(salt ^ other.incarnation());
  }
}
