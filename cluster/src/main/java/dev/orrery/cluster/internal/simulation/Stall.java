package dev.orrery.cluster.internal.simulation;

import dev.orrery.cluster.internal.link.LinkStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A link with something on its way, as it was when the faults ended. It must move or end: leaving
 * would report what is stuck in it, and so hide that a sound network never delivered it.
 */
record Stall(SimMember from, SimMember to, long epochs, long received) {
  private static final Duration LOOK = Duration.ofMillis(50);
  private static final Duration LONGEST = Duration.ofSeconds(30);

  /** Moves time until each such link has moved. */
  static void check(Simulation simulation) {
    List<Stall> stalls = new ArrayList<>();
    for (SimMember from : simulation.living()) {
      for (LinkStats link : from.links().stats()) {
        SimMember to = simulation.member(MemberSettings.indexOf(link.member()));
        if (link.unacknowledgedBytes() > 0) {
          stalls.add(new Stall(from, to, link.epochs(), received(from, to)));
        }
      }
    }
    long limitNanos = simulation.time().in(LONGEST);
    while (!stalls.isEmpty() && simulation.time().nowNanos() < limitNanos) {
      simulation.advance(LOOK);
      stalls.removeIf(Stall::isOver);
    }
    for (Stall stall : stalls) {
      simulation.broken(
          "the link from %s to %s is up and has no fault, but delivers nothing for %d s"
              .formatted(stall.from, stall.to, LONGEST.toSeconds()));
    }
  }

  private boolean isOver() {
    return !from.isAlive()
        || !to.isAlive()
        || received(from, to) != received
        || link(from, to)
            .filter(l -> l.epochs() == epochs && l.unacknowledgedBytes() > 0)
            .isEmpty();
  }

  private static long received(SimMember from, SimMember to) {
    return link(to, from).map(LinkStats::messagesReceived).orElse(0L);
  }

  private static Optional<LinkStats> link(SimMember of, SimMember with) {
    return of.links().stats().stream().filter(l -> l.member().id().equals(with.id())).findAny();
  }
}
