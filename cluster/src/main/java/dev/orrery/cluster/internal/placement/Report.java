package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Holdings.Holding;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.cluster.internal.placement.UnitTable.Holder;
import dev.orrery.cluster.internal.placement.UnitTable.Row;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Says why this node cannot host, and gives any thread a view. A view is built on the thread that
 * asks, so the link's thread pays nothing for it; its units may be from slightly different moments.
 */
final class Report {
  private record Snapshot(Leasing.Status status, List<String> problems, List<String> lasting) {}

  private final NodeId self;
  private final long patienceNanos;
  private final Offers offers;
  private final Holdings holdings;
  private final History history;
  private volatile Snapshot snapshot;
  private List<String> noted = List.of();
  private long noteAt;

  /** Missing voters enter the log once they have been missing for {@code patienceNanos}. */
  Report(
      NodeId self,
      long patienceNanos,
      Offers offers,
      Holdings holdings,
      History history,
      Leasing.Status status) {
    this.self = self;
    this.patienceNanos = patienceNanos;
    this.offers = offers;
    this.holdings = holdings;
    this.history = history;
    this.snapshot = new Snapshot(status, List.of(), List.of());
  }

  void update(Leasing.Status status, long now) {
    List<String> problems = new ArrayList<>();
    List<String> lasting = new ArrayList<>();
    boolean disagrees = false;
    // Plain messaging needs no voters.
    if (!offers.table().sections().isEmpty()) {
      offers.disagreement().ifPresent(lasting::add);
      lasting.addAll(offers.table().contradictions());
      disagrees = !lasting.isEmpty();
      lasting.addAll(status.passing() ? List.of() : status.problems());
      problems.addAll(lasting.isEmpty() ? status.problems() : lasting);
    }
    if (disagrees || lasting.isEmpty()) {
      noteAt = now;
    } else if (snapshot.lasting().isEmpty()) {
      // Voters are often missing for a moment, above all while a cluster starts.
      noteAt = now + patienceNanos;
    }
    snapshot = new Snapshot(status, List.copyOf(problems), List.copyOf(lasting));
  }

  void tick(long now) {
    List<String> lasting = snapshot.lasting();
    if (now - noteAt >= 0 && !lasting.equals(noted)) {
      lasting.stream().filter(problem -> !noted.contains(problem)).forEach(history::cannotHost);
      if (lasting.isEmpty()) {
        history.canHost();
      }
      noted = lasting;
    }
    history.tick(now);
  }

  List<String> problems() {
    return snapshot.problems();
  }

  PlacementView view(boolean ready) {
    Snapshot seen = snapshot;
    List<UnitView> units =
        offers.table().sections().stream()
            .flatMap(section -> section.rows.stream())
            .map(row -> view(row, seen))
            .toList();
    Leasing.Status status = seen.status();
    return new PlacementView(
        ready,
        status.charter(),
        status.voters(),
        status.absent(),
        seen.problems(),
        units,
        holdings.counters());
  }

  private UnitView view(Row row, Snapshot seen) {
    Layout layout = row.unit.layout();
    Holding holding = holdings.get(row.unit);
    if (holding != null) {
      return new UnitView(
          layout.name(),
          row.unit.shard(),
          layout.shards(),
          Optional.of(self.name()),
          holding.stateToShow(),
          holding.running.instances(),
          Math.max(0, TimeUnit.NANOSECONDS.toMillis(holding.lease.nanosLeft())),
          holding.lease.ballot(),
          holding.cause);
    }
    Optional<Holder> holder = row.holder().filter(it -> it.host().suspicion == null);
    return new UnitView(
        layout.name(),
        row.unit.shard(),
        layout.shards(),
        holder.map(it -> it.host().id.name()),
        holder.isPresent() ? UnitState.ELSEWHERE : UnitState.VACANT,
        0,
        0,
        holder.map(Holder::ballot).orElse(0L),
        holder.isPresent() ? "" : whyVacant(row, seen));
  }

  private static String whyVacant(Row row, Snapshot seen) {
    String contradiction = row.section.contradiction;
    if (contradiction != null) {
      return contradiction;
    }
    if (!seen.problems().isEmpty()) {
      return "this node knows no holder, and " + String.join("; ", seen.problems());
    }
    if (row.section.eligible == 0) {
      return "every node that offers it is leaving, silent or without a majority";
    }
    return row.failureOfHolder()
        .map(failure -> failure.cause() + ", and the voters wait until its grant has run out")
        .orElse("its next holder is asking the voters");
  }
}
