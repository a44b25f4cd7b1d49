package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.sampling.Histogram;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Makes metrics with a series for each type. Those that are still zero are there too, since
 * Prometheus misses the step with which a series begins.
 */
record ByType<T>(Map<String, T> types) {
  private static final String PREFIX = "orrery_";

  MetricSnapshot gauge(String name, String help, ToDoubleFunction<T> figure) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(PREFIX + name).help(help);
    types.forEach(
        (type, of) ->
            gauge.dataPoint(
                GaugeDataPointSnapshot.builder()
                    .labels(labels(type))
                    .value(figure.applyAsDouble(of))
                    .build()));
    return gauge.build();
  }

  MetricSnapshot counter(String name, String help, ToDoubleFunction<T> figure) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(PREFIX + name).help(help);
    types.forEach(
        (type, of) ->
            counter.dataPoint(
                CounterDataPointSnapshot.builder()
                    .labels(labels(type))
                    .value(figure.applyAsDouble(of))
                    .build()));
    return counter.build();
  }

  MetricSnapshot histogram(String name, String help, Function<T, Histogram> figure) {
    HistogramSnapshot.Builder all = HistogramSnapshot.builder().name(PREFIX + name).help(help);
    types.forEach((type, of) -> all.dataPoint(point(type, figure.apply(of))));
    return all.build();
  }

  private static HistogramDataPointSnapshot point(String type, Histogram histogram) {
    List<Double> bounds = new ArrayList<>(histogram.bounds());
    bounds.add(Double.POSITIVE_INFINITY);
    return HistogramDataPointSnapshot.builder()
        .labels(labels(type))
        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, histogram.counts()))
        .sum(histogram.sumSeconds())
        .build();
  }

  private static Labels labels(String type) {
    return Labels.of("type", type);
  }
}
