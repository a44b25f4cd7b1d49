package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.internal.address.NodeId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/**
 * A voter of a fixed list. It grants each unit to one process at a time. It knows nothing of
 * membership: only a newer ask or the clock frees a unit. It keeps nothing on disk, so it must not
 * be asked until whatever its predecessor granted has expired.
 */
final class ListVoter {
  /** What a process was granted in the latest of its rounds. */
  private record Grants(long round, long until, List<Unit> units) {}

  private final long grantNanos;

  /** The first to expire comes first. */
  private final SequencedMap<NodeId, Grants> byProcess = new LinkedHashMap<>();

  private final Set<Unit> taken = new HashSet<>();

  /** For each type, its layouts with how many of their shards are taken. */
  private final Map<String, Map<Layout, Integer>> inUse = new HashMap<>();

  ListVoter(Terms terms) {
    this.grantNanos = terms.grantNanos();
  }

  /** The vote on an ask, unless a newer round of that process has overtaken it. */
  Optional<Vote> vote(NodeId process, Ask ask, long now) {
    // Forgetting a round with its grants is safe: an older round then has nothing to release.
    while (!byProcess.isEmpty() && now - byProcess.firstEntry().getValue().until() >= 0) {
      byProcess.pollFirstEntry().getValue().units().forEach(this::free);
    }
    Grants latest = byProcess.get(process);
    if (latest != null) {
      if (latest.round() >= ask.round()) {
        return Optional.empty();
      }
      byProcess.remove(process);
      latest.units().forEach(this::free);
    }
    List<Unit> granted = ask.units().stream().filter(this::isFree).distinct().toList();
    granted.forEach(this::take);
    byProcess.put(process, new Grants(ask.round(), now + grantNanos, granted));
    return Optional.of(new Vote(ask.round(), granted));
  }

  private boolean isFree(Unit unit) {
    // Hosts that cannot see each other do not know that they cut a type differently.
    return !taken.contains(unit)
        && inUse.getOrDefault(unit.layout().name(), Map.of()).keySet().stream()
            .noneMatch(unit.layout()::contradicts);
  }

  private void take(Unit unit) {
    taken.add(unit);
    inUse
        .computeIfAbsent(unit.layout().name(), first -> new HashMap<>())
        .merge(unit.layout(), 1, Integer::sum);
  }

  private void free(Unit unit) {
    taken.remove(unit);
    inUse.computeIfPresent(
        unit.layout().name(),
        (name, layouts) -> {
          layouts.computeIfPresent(unit.layout(), (layout, count) -> count == 1 ? null : count - 1);
          return layouts.isEmpty() ? null : layouts;
        });
  }
}
