package dev.orrery.cluster.simulation;

import java.time.Duration;
import java.util.List;

/** Chooses what goes wrong next. Each fault ends by itself. */
final class Faults {
  /** Twice the failure timeout, so that about half of the faults end an epoch. */
  static final Duration LONGEST = Duration.ofSeconds(12);

  private enum Kind {
    STORM,
    RESETS,
    ONE_WAY,
    BUS_BLOCKED,
    PARTITION,
    PAUSE,
    CRASH,
    LEAVE,
    FALSE_REMOVAL
  }

  private final Simulation simulation;
  private final Timeline time;
  private final Wires wires;

  Faults(Simulation simulation) {
    this.simulation = simulation;
    this.time = simulation.time();
    this.wires = simulation.wires();
  }

  /** Makes one fault, and describes it. */
  String strike() {
    List<SimNode> nodes =
        simulation.living().stream().filter(node -> !node.links().isLeaving()).toList();
    if (nodes.size() < 2) {
      return "nothing";
    }
    SimNode victim = time.pick(nodes);
    SimNode other = time.pick(nodes.stream().filter(node -> node != victim).toList());
    Duration length = time.upTo(LONGEST);
    Kind kind = time.pick(List.of(Kind.values()));
    switch (kind) {
      case STORM ->
          wires.storm(length, time.random().nextDouble(0.3), time.upTo(Duration.ofMillis(300)));
      case RESETS -> resets(victim, nodes, length);
      case ONE_WAY -> wires.cut(victim, other, length);
      case BUS_BLOCKED -> nodes.forEach(node -> wires.blockBus(node, victim, length));
      case PARTITION -> partition(nodes, length);
      case PAUSE -> victim.pause(length);
      case CRASH -> {
        victim.crash();
        time.after(length.dividedBy(time.pick(List.of(1, 100))), () -> simulation.restart(victim));
      }
      case LEAVE -> victim.leave().thenRun(() -> simulation.restart(victim));
      case FALSE_REMOVAL -> victim.links().execute(() -> victim.links().members(List.of()));
    }
    return kind + " of " + victim + " and " + other + " for " + length.toMillis() + " ms";
  }

  private void resets(SimNode victim, List<SimNode> nodes, Duration length) {
    for (int i = 0; i < 200; i++) {
      time.after(
          time.upTo(length),
          () -> {
            for (SimNode node : nodes) {
              wires.reset(victim, node);
              wires.reset(node, victim);
            }
          });
    }
  }

  private void partition(List<SimNode> nodes, Duration length) {
    List<SimNode> side = nodes.stream().filter(node -> time.chance(0.5)).toList();
    for (SimNode inside : side) {
      for (SimNode outside : nodes) {
        if (!side.contains(outside)) {
          wires.cut(inside, outside, length);
          wires.cut(outside, inside, length);
        }
      }
    }
  }
}
