package dev.orrery.cluster.internal.admin;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.DataPointSnapshot;
import io.prometheus.metrics.model.snapshots.DistributionDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The node's metrics as meters of another registry. Reading one takes a new snapshot if the last is
 * a second old, and adds and removes meters as series come and go. Micrometer cannot be given a
 * histogram's buckets, so it gets the count and the sum. For any thread.
 */
final class Mirror {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Series(String name, Tags tags) {}

  private final Metrics metrics;
  private final MeterRegistry registry;
  private final Map<Series, List<Meter>> meters = new HashMap<>();
  private Map<Series, DataPointSnapshot> points = Map.of();
  private long readAt;
  private boolean removed;

  Mirror(Metrics metrics, MeterRegistry registry) {
    this.metrics = metrics;
    this.registry = registry;
  }

  synchronized void refresh() {
    readAt = System.nanoTime();
    points = new HashMap<>();
    for (MetricSnapshot metric : metrics.read()) {
      String name = metric.getMetadata().getPrometheusName().replace('_', '.');
      for (DataPointSnapshot point : metric.getDataPoints()) {
        List<Tag> tags = new ArrayList<>();
        point.getLabels().forEach(label -> tags.add(Tag.of(label.getName(), label.getValue())));
        Series series = new Series(name, Tags.of(tags));
        points.put(series, point);
        if (!meters.containsKey(series)) {
          meters.put(series, register(series, point, metric.getMetadata().getHelp()));
        }
      }
    }
    // Such as the lag of a projection that has moved, for which any number would be wrong.
    Map<Series, List<Meter>> gone = new HashMap<>(meters);
    gone.keySet().removeAll(points.keySet());
    meters.keySet().removeAll(gone.keySet());
    gone.values().forEach(each -> each.forEach(registry::remove));
  }

  synchronized void remove() {
    removed = true;
    meters.values().forEach(each -> each.forEach(registry::remove));
  }

  private List<Meter> register(Series series, DataPointSnapshot point, @Nullable String help) {
    ToDoubleFunction<Mirror> value = mirror -> mirror.read(series, Mirror::valueOf);
    ToDoubleFunction<Mirror> count = mirror -> mirror.read(series, Mirror::countOf);
    return switch (point) {
      case CounterDataPointSnapshot counter -> List.of(counter(series, "", value, help));
      case DistributionDataPointSnapshot times when series.name.endsWith(".seconds") ->
          List.of(
              FunctionTimer.builder(
                      series.name,
                      this,
                      it -> (long) count.applyAsDouble(it),
                      value,
                      TimeUnit.SECONDS)
                  .tags(series.tags)
                  .description(help)
                  .register(registry));
      case DistributionDataPointSnapshot sizes ->
          List.of(counter(series, ".count", count, help), counter(series, ".sum", value, help));
      default ->
          List.of(
              Gauge.builder(series.name, this, value)
                  .tags(series.tags)
                  .description(help)
                  .register(registry));
    };
  }

  private Meter counter(
      Series series, String suffix, ToDoubleFunction<Mirror> value, @Nullable String help) {
    return FunctionCounter.builder(series.name + suffix, this, value)
        .tags(series.tags)
        .description(help)
        .register(registry);
  }

  private synchronized double read(Series series, ToDoubleFunction<DataPointSnapshot> figure) {
    if (!removed && System.nanoTime() - readAt > FRESH_NANOS) {
      refresh();
    }
    DataPointSnapshot point = points.get(series);
    return point == null ? 0 : figure.applyAsDouble(point);
  }

  private static double valueOf(DataPointSnapshot point) {
    return switch (point) {
      case CounterDataPointSnapshot counter -> counter.getValue();
      case GaugeDataPointSnapshot gauge -> gauge.getValue();
      case DistributionDataPointSnapshot distribution -> distribution.getSum();
      default -> Double.NaN;
    };
  }

  private static double countOf(DataPointSnapshot point) {
    return (double) ((DistributionDataPointSnapshot) point).getCount();
  }
}
