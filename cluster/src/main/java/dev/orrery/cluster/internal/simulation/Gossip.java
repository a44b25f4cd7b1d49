package dev.orrery.cluster.internal.simulation;

import dev.orrery.cluster.internal.membership.Profile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One process's view of the membership. Each forms its own, late, from whom it can exchange
 * heartbeats with, so views disagree for longer and in more ways than Hazelcast's would.
 */
final class Gossip {
  private final Map<SimFabric, Long> heardAtNanos = new HashMap<>();
  private final SimFabric self;
  private final Timeline time;
  private final Wires wires;
  private final long timeoutNanos;

  Gossip(SimFabric self, Timeline time, Wires wires, Duration timeout) {
    this.self = self;
    this.time = time;
    this.wires = wires;
    this.timeoutNanos = timeout.toNanos();
  }

  /** Exchanges heartbeats with these processes, and gives the members among them in that order. */
  List<Profile> refresh(List<SimFabric> processes) {
    List<Profile> view = new ArrayList<>();
    for (SimFabric other : processes) {
      if (!wires.isCut(self.address(), other.address())) {
        if (!other.isRunning()) {
          // Its port refuses connections.
          heardAtNanos.remove(other);
        } else if (!other.machine().isFrozen()) {
          heardAtNanos.put(other, time.nowNanos());
        }
      }
      Long heard = heardAtNanos.get(other);
      if (heard != null && time.nowNanos() - heard <= timeoutNanos) {
        view.add(other.links().self());
      }
    }
    return view;
  }
}
