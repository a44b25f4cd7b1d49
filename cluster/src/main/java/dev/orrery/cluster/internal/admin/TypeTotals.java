package dev.orrery.cluster.internal.admin;

import static java.util.Comparator.comparingDouble;

import dev.orrery.cluster.internal.admin.TypeReports.MessageRow;
import dev.orrery.cluster.internal.admin.TypeReports.Report;
import dev.orrery.cluster.internal.admin.TypeReports.Series;
import dev.orrery.cluster.internal.admin.TypeReports.ServiceRow;
import dev.orrery.cluster.internal.sampling.Histogram;
import dev.orrery.cluster.internal.sampling.Sampler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The members' {@link TypeReports} added up, the busiest first. It is its own JSON. */
record TypeTotals(
    int minutes,
    int stepSeconds,
    List<Row> types,
    List<MessageRow> messages,
    Series series,
    List<String> unanswered) {
  private static final int MAX_ROWS = 200;

  /** The bucket that a quantile lies in. The last has no upper bound. */
  record Quantile(double overMillis, @Nullable Double atMostMillis) {}

  /** A quantile is null without samples. */
  record Row(
      String type,
      long services,
      double messagesPerSecond,
      double busy,
      long failures,
      long restarts,
      double callsPerSecond,
      @Nullable Quantile callMedian,
      @Nullable Quantile callP99,
      @Nullable Quantile waitP99) {}

  static TypeTotals merge(Survey survey, Question question) {
    int minutes = TypeReports.minutes(question);
    Collection<Report> reports = survey.read(Report.class).values();
    List<Series> series = reports.stream().map(Report::series).toList();
    return new TypeTotals(
        minutes,
        Sampler.STEP_SECONDS,
        groups(reports.stream().flatMap(report -> report.types().stream()), ServiceRow::type)
            .map(TypeTotals::total)
            .sorted(
                comparingDouble(Row::busy)
                    .thenComparingDouble(Row::messagesPerSecond)
                    .reversed()
                    .thenComparing(Row::type))
            .limit(MAX_ROWS)
            .toList(),
        groups(
                reports.stream().flatMap(report -> report.messages().stream()),
                row -> List.of(row.type(), row.message()))
            .map(TypeTotals::totalOfMessage)
            .sorted(comparingDouble(MessageRow::busy).reversed().thenComparing(MessageRow::message))
            .limit(MAX_ROWS)
            .toList(),
        new Series(
            sums(series.stream().map(Series::messages), Double::sum),
            sums(series.stream().map(Series::busy), Double::sum),
            sums(series.stream().map(Series::failures), Double::sum),
            sums(series.stream().map(Series::deadLetters), Double::sum)),
        survey.unanswered());
  }

  private static <T> Stream<List<T>> groups(Stream<T> rows, Function<T, Object> key) {
    return rows.collect(Collectors.groupingBy(key)).values().stream();
  }

  private static Row total(List<ServiceRow> rows) {
    List<Long> calls = sums(rows.stream().map(ServiceRow::calls), Long::sum);
    return new Row(
        rows.getFirst().type(),
        rows.stream().mapToLong(ServiceRow::services).sum(),
        rows.stream().mapToDouble(ServiceRow::messagesPerSecond).sum(),
        rows.stream().mapToDouble(ServiceRow::busy).sum(),
        rows.stream().mapToLong(ServiceRow::failures).sum(),
        rows.stream().mapToLong(ServiceRow::restarts).sum(),
        rows.stream().mapToDouble(ServiceRow::callsPerSecond).sum(),
        quantile(0.5, calls, Histogram.CALLS),
        quantile(0.99, calls, Histogram.CALLS),
        quantile(0.99, sums(rows.stream().map(ServiceRow::waits), Long::sum), Histogram.WAITS));
  }

  private static MessageRow totalOfMessage(List<MessageRow> rows) {
    return new MessageRow(
        rows.getFirst().type(),
        rows.getFirst().message(),
        rows.stream().mapToDouble(MessageRow::busy).sum(),
        rows.stream().mapToLong(MessageRow::failures).sum());
  }

  private static @Nullable Quantile quantile(double share, List<Long> counts, List<Double> bounds) {
    double wanted = share * counts.stream().mapToLong(Long::longValue).sum();
    if (wanted == 0) {
      return null;
    }
    int bucket = 0;
    for (long seen = counts.getFirst(); seen < wanted; seen += counts.get(bucket)) {
      bucket++;
    }
    return new Quantile(
        bucket == 0 ? 0 : bounds.get(bucket - 1) * 1000,
        bucket == bounds.size() ? null : Double.valueOf(bounds.get(bucket) * 1000));
  }

  /** Adds lists with their ends together, since a young member's series are short. */
  private static <T> List<T> sums(Stream<List<T>> lists, BinaryOperator<T> plus) {
    List<T> sums = new ArrayList<>();
    lists.forEach(
        list -> {
          for (int i = 0; i < list.size(); i++) {
            T value = list.get(list.size() - 1 - i);
            if (i < sums.size()) {
              sums.set(i, plus.apply(sums.get(i), value));
            } else {
              sums.add(value);
            }
          }
        });
    return sums.reversed();
  }
}
