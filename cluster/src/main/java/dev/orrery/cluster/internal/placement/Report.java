package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Holdings.Holding;
import dev.orrery.cluster.internal.placement.PlacementView.Counters;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says what placement is doing: in the log when that changes, and as a view for any thread. */
final class Report {
  private static final Logger LOG = LoggerFactory.getLogger(Placement.class);

  private record Snapshot(
      List<String> absentVoters,
      List<String> problems,
      boolean warming,
      List<Family> families,
      Map<Unit, NodeId> holders,
      Map<Unit, Holding> held,
      Counters counters) {}

  private final NodeId self;
  private final Terms terms;
  private final Roster roster;
  private final Holdings holdings;
  private volatile Snapshot snapshot;
  private List<String> logged = List.of();
  private long logAt;

  Report(NodeId self, Terms terms, Roster roster, Holdings holdings) {
    this.self = self;
    this.terms = terms;
    this.roster = roster;
    this.holdings = holdings;
    this.snapshot =
        new Snapshot(
            terms.voters(), List.of(), false, List.of(), Map.of(), Map.of(), holdings.counters());
  }

  void update(Collection<Family> offered, long now) {
    List<String> problems = new ArrayList<>();
    roster.disagreement().ifPresent(problems::add);
    offered.forEach(family -> roster.disagreement(family).ifPresent(problems::add));
    boolean disagrees = !problems.isEmpty();
    roster.missingMajority().ifPresent(problems::add);
    if (roster.families().isEmpty()) {
      // Plain messaging needs no voters.
      problems.clear();
    }
    boolean warming =
        problems.isEmpty()
            && !roster.families().isEmpty()
            && roster.awakeVoters().size() < terms.majority();
    Map<Unit, Holding> held = new HashMap<>();
    holdings.all().forEach(holding -> held.put(holding.unit, holding));

    Snapshot before = snapshot;
    snapshot =
        new Snapshot(
            roster.absentVoters(),
            List.copyOf(problems),
            warming,
            roster.families(),
            roster.holders(),
            held,
            holdings.counters());
    long lapsed = snapshot.counters().lapsed() - before.counters().lapsed();
    if (lapsed > 0) {
      LOG.warn(
          "Node {} stops hosting {} singletons and shards, whose lease has lapsed: {}",
          self,
          lapsed,
          roster
              .missingMajority()
              .orElse("no majority of the voters answered in time, or this node was paused"));
    }
    if (disagrees || problems.isEmpty()) {
      logAt = now;
    } else if (before.problems().isEmpty()) {
      // Voters are often missing for a moment, above all while a cluster starts.
      logAt = now + terms.leaseNanos();
    }
  }

  void tick(long now) {
    List<String> problems = snapshot.problems();
    if (now - logAt >= 0 && !problems.equals(logged)) {
      logged = problems;
      problems.forEach(problem -> LOG.warn("Node {} cannot host: {}", self, problem));
      if (problems.isEmpty()) {
        LOG.info("Node {} can host again", self);
      }
    }
  }

  /** The problems, and the wait of new voters, which is none for the log. */
  List<String> problems() {
    Snapshot seen = snapshot;
    return seen.warming()
        ? List.of(
            "its voters have only just started, and grant nothing for their first %d ms"
                .formatted(TimeUnit.NANOSECONDS.toMillis(terms.grantNanos())))
        : seen.problems();
  }

  PlacementView view(boolean ready) {
    Snapshot seen = snapshot;
    List<UnitView> units =
        seen.families().stream()
            .flatMap(family -> family.units().stream())
            .map(unit -> view(unit, seen))
            .toList();
    return new PlacementView(
        ready, terms.voters(), seen.absentVoters(), problems(), units, seen.counters());
  }

  private UnitView view(Unit unit, Snapshot seen) {
    Family family = unit.family();
    Holding holding = seen.held().get(unit);
    if (holding != null) {
      return new UnitView(
          family.name(),
          unit.shard(),
          family.shards(),
          Optional.of(self.name()),
          holding.state,
          holding.running.instances(),
          Math.max(0, TimeUnit.NANOSECONDS.toMillis(holding.lease.nanosLeft())));
    }
    Optional<String> holder = Optional.ofNullable(seen.holders().get(unit)).map(NodeId::name);
    UnitState state = holder.isPresent() ? UnitState.ELSEWHERE : UnitState.VACANT;
    return new UnitView(family.name(), unit.shard(), family.shards(), holder, state, 0, 0);
  }
}
