package dev.orrery.cluster.internal.admin;

import static java.util.Objects.requireNonNull;

import dev.orrery.cluster.internal.placement.PlacementView;
import dev.orrery.cluster.internal.placement.PlacementView.UnitView;
import dev.orrery.cluster.internal.placement.UnitState;
import dev.orrery.cluster.internal.sampling.Histogram;
import dev.orrery.cluster.internal.sampling.Types;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The metrics that have a singleton's name, or a type of entity, as a label. For any thread. */
final class PlacementMetrics implements MultiCollector {
  private static final int MAX_LABELS = 100;

  /** It has every label so far. */
  private final Map<String, Histogram> takeOvers = new HashMap<>();

  private final Supplier<PlacementView> placement;

  PlacementMetrics(Supplier<PlacementView> placement) {
    this.placement = placement;
  }

  synchronized void tookOver(String type, long nanos) {
    requireNonNull(takeOvers.get(label(type))).add(nanos, 1);
  }

  @Override
  public MetricSnapshots collect() {
    Map<String, Long> suspended = new HashMap<>();
    for (UnitView unit : placement.get().units()) {
      suspended.merge(label(unit.name()), unit.state() == UnitState.SUSPENDED ? 1L : 0L, Long::sum);
    }
    return MetricSnapshots.of(
        new ByType<>(suspended)
            .gauge("units_suspended", "Singletons and shards suspended here", Long::doubleValue),
        new ByType<>(copyOfTakeOvers())
            .histogram("takeover_seconds", "From a holder's last word to a start here", it -> it));
  }

  private synchronized Map<String, Histogram> copyOfTakeOvers() {
    return Map.copyOf(takeOvers);
  }

  private synchronized String label(String type) {
    String label =
        takeOvers.size() < MAX_LABELS || takeOvers.containsKey(type) ? type : Types.OTHER;
    takeOvers.computeIfAbsent(label, first -> new Histogram(Histogram.TAKE_OVERS));
    return label;
  }
}
