package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.address.Hashing;
import dev.orrery.internal.address.NodeId;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/**
 * Picks a unit's node by the highest score. A score depends on nothing but the unit and the node,
 * so a node that comes takes only what it wins, and one that goes moves only what it had. Scores go
 * by name, so a restarted node gets its shards back. All releases must score alike.
 */
final class Rendezvous {
  private Rendezvous() {}

  static Optional<NodeId> pick(Unit unit, Collection<NodeId> nodes) {
    long salt = Hashing.mix(Hashing.mix(unit.family().name().hashCode()) + unit.shard());
    return nodes.stream()
        .max(
            Comparator.<NodeId>comparingLong(node -> Hashing.mix(salt ^ node.name().hashCode()))
                .thenComparingLong(node -> Hashing.mix(salt ^ node.incarnation())));
  }
}
