package dev.orrery.cluster.internal.admin;

import dev.orrery.internal.journal.Distribution;
import dev.orrery.internal.journal.JournalCounts;
import dev.orrery.internal.journal.JournalHealth;
import dev.orrery.internal.journal.JournalHealth.Following;
import dev.orrery.internal.journal.Store;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** The figures of a node's journals, added up. A node that uses none has none. */
final class JournalMetrics implements MultiCollector {
  private static final Duration MAX_AGE = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Set<Store> journals;

  JournalMetrics(Set<Store> journals) {
    this.journals = journals;
  }

  @Override
  public MetricSnapshots collect() {
    List<Store> stores = List.copyOf(journals);
    if (stores.isEmpty()) {
      return MetricSnapshots.of();
    }
    List<JournalHealth.Report> reports =
        stores.stream().map(store -> store.health().report(MAX_AGE, PATIENCE)).toList();
    List<Following> projections =
        reports.stream().flatMap(each -> each.projections().stream()).toList();
    long now = System.currentTimeMillis();
    long oldest =
        reports.stream()
            .filter(each -> each.messages().waiting() > 0)
            .mapToLong(each -> each.messages().oldestMillis())
            .reduce(now, Math::min);
    Map<Labels, Double> failures = new LinkedHashMap<>();
    for (JournalCounts.Failure kind : JournalCounts.Failure.values()) {
      failures.put(
          Labels.of("kind", kind.name().toLowerCase(Locale.ROOT)),
          sum(stores, store -> store.counts().failures(kind)));
    }
    boolean up = reports.stream().allMatch(each -> each.problem() == null);
    return MetricSnapshots.of(
        gauge(
            "journal_up", "1 if the database answers, and stored the last commit", one(up ? 1 : 0)),
        histogram(
            "journal_commit_seconds",
            "How long commits took",
            stores,
            JournalCounts::commitMicros,
            1e6),
        histogram(
            "journal_batch_size",
            "Commits that shared a transaction",
            stores,
            JournalCounts::batchSizes,
            1),
        counter("journal_failures", "What failed in the journal", failures),
        counter(
            "journal_recoveries",
            "Services that recovered",
            one(sum(stores, store -> store.counts().recoveries()))),
        gauge(
            "journal_recoveries_waiting",
            "Services that wait for their turn to recover",
            one(sum(stores, store -> store.recoveries().waiting()))),
        gauge(
            "journal_commits_waiting",
            "Commits that wait for a batch",
            one(sum(stores, Store::commitsWaiting))),
        gauge(
            "waiting_messages",
            "Durable messages in the journal",
            one(sum(reports, each -> each.messages().waiting()))),
        gauge(
            "waiting_messages_age_seconds",
            "The age of the oldest durable message",
            one((now - oldest) / 1e3)),
        gauge(
            "parked_messages",
            "Durable messages that wait for an operator",
            one(sum(reports, each -> each.messages().parked()))),
        gauge(
            "projection_lag",
            "Events that it has yet to handle",
            byName(projections, each -> each.lag().events())),
        gauge(
            "projection_lag_seconds",
            "The age of the oldest event that it has yet to handle",
            byName(projections, each -> each.lag().millisAt(now) / 1e3)),
        gauge(
            "projection_failing",
            "1 if it cannot get past an event",
            byName(projections, each -> each.row().failure() == null ? 0 : 1)),
        gauge(
            "projection_paused",
            "1 if it is paused",
            byName(projections, each -> each.row().paused() ? 1 : 0)));
  }

  private static <T> double sum(List<T> all, ToDoubleFunction<T> figure) {
    return all.stream().mapToDouble(figure).sum();
  }

  private static Map<Labels, Double> one(double value) {
    return Map.of(Labels.EMPTY, value);
  }

  private static Map<Labels, Double> byName(
      List<Following> all, ToDoubleFunction<Following> figure) {
    Map<Labels, Double> series = new LinkedHashMap<>();
    all.forEach(
        each ->
            series.merge(
                Labels.of("projection", each.row().name()), figure.applyAsDouble(each), Math::max));
    return series;
  }

  private static MetricSnapshot gauge(String name, String help, Map<Labels, Double> series) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("orrery_" + name).help(help);
    series.forEach(
        (labels, value) -> gauge.dataPoint(new GaugeDataPointSnapshot(value, labels, null)));
    return gauge.build();
  }

  private static MetricSnapshot counter(String name, String help, Map<Labels, Double> series) {
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name("orrery_" + name).help(help);
    series.forEach(
        (labels, value) -> counter.dataPoint(new CounterDataPointSnapshot(value, labels, null, 0)));
    return counter.build();
  }

  private static MetricSnapshot histogram(
      String name,
      String help,
      List<Store> stores,
      Function<JournalCounts, Distribution> which,
      double perUnit) {
    List<Distribution> all = stores.stream().map(Store::counts).map(which).toList();
    double[] bounds =
        DoubleStream.concat(
                Arrays.stream(all.getFirst().bounds()).mapToDouble(bound -> bound / perUnit),
                DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();
    long[] counts = new long[bounds.length];
    for (Distribution one : all) {
      long[] own = one.counts();
      Arrays.setAll(counts, bucket -> counts[bucket] + own[bucket]);
    }
    HistogramDataPointSnapshot point =
        HistogramDataPointSnapshot.builder()
            .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
            .sum(sum(all, Distribution::sum) / perUnit)
            .build();
    return HistogramSnapshot.builder().name("orrery_" + name).help(help).dataPoint(point).build();
  }
}
