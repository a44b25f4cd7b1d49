package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.internal.address.NodeId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Grants each unit to one process at a time. It knows nothing of membership: only a newer ask or
 * the clock frees a unit. It keeps nothing on disk, so it must not be asked until whatever its
 * predecessor granted has expired.
 */
final class Voter {
  /** What a process was granted in the latest of its rounds. */
  private record Grants(long round, long until, List<Unit> units) {}

  private final long grantNanos;
  private final Map<NodeId, Grants> byProcess = new HashMap<>();

  Voter(Terms terms) {
    this.grantNanos = terms.grantNanos();
  }

  /** The vote on an ask, unless a newer round of that process has overtaken it. */
  Optional<Vote> vote(NodeId process, Ask ask, long now) {
    // Forgetting a round with its grants is safe: an older round then has nothing to release.
    byProcess.values().removeIf(grants -> now - grants.until() >= 0);
    Grants latest = byProcess.get(process);
    if (latest != null && latest.round() >= ask.round()) {
      return Optional.empty();
    }
    byProcess.remove(process);

    Set<Unit> taken = new HashSet<>();
    byProcess.values().forEach(grants -> taken.addAll(grants.units()));
    Set<Family> inUse = taken.stream().map(Unit::family).collect(Collectors.toSet());
    List<Unit> granted =
        ask.units().stream()
            .filter(unit -> !taken.contains(unit))
            // Hosts that cannot see each other do not know that they cut a type differently.
            .filter(unit -> inUse.stream().noneMatch(unit.family()::contradicts))
            .toList();
    byProcess.put(process, new Grants(ask.round(), now + grantNanos, granted));
    return Optional.of(new Vote(ask.round(), granted));
  }
}
