package dev.orrery.cluster.simulation;

import dev.orrery.cluster.internal.membership.Profile;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One node's view of the membership. Each node forms its own, late, from whom it can exchange
 * heartbeats with, so views disagree for longer and in more ways than Hazelcast's would.
 */
final class Gossip {
  private final Map<SimNode, Long> heardAtNanos = new HashMap<>();
  private final SimNode self;
  private final Wires wires;
  private final Duration timeout;

  Gossip(SimNode self, Wires wires) {
    this.self = self;
    this.wires = wires;
    this.timeout = self.config().getDuration("orrery.cluster.failure-timeout");
  }

  void refresh(List<SimNode> processes) {
    long nowNanos = self.time().nowNanos();
    for (SimNode other : processes) {
      if (wires.isCut(self, other) || wires.isCut(other, self)) {
        continue;
      }
      if (!other.isAlive()) {
        // Its port refuses connections.
        heardAtNanos.remove(other);
      } else if (!other.isPaused()) {
        heardAtNanos.put(other, nowNanos);
      }
    }
    heardAtNanos.values().removeIf(atNanos -> nowNanos - atNanos > timeout.toNanos());
    List<Profile> view =
        processes.stream().filter(heardAtNanos::containsKey).map(SimNode::profile).toList();
    self.links().execute(() -> self.links().members(view));
  }
}
