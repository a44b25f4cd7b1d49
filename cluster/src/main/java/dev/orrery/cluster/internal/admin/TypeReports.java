package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.sampling.Reading;
import dev.orrery.cluster.internal.sampling.Reading.OfMessage;
import dev.orrery.cluster.internal.sampling.Reading.OfService;
import dev.orrery.cluster.internal.sampling.Sampler;
import dev.orrery.cluster.internal.sampling.Types.MessageType;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What this node's types of service and message did in the last minutes, in figures that add up
 * over members. The records are the JSON that {@link TypeTotals} gets.
 */
final class TypeReports {
  /**
   * @param busy running time over elapsed time, so 1 is one thread
   * @param calls the counts of a histogram, as {@code waits} is
   */
  record ServiceRow(
      String type,
      long services,
      double messagesPerSecond,
      double busy,
      long failures,
      long restarts,
      double callsPerSecond,
      List<Long> calls,
      List<Long> waits) {}

  record MessageRow(String type, String message, double busy, long failures) {}

  /** Rates a second, one for each step, the oldest first. */
  record Series(
      List<Double> messages, List<Double> busy, List<Double> failures, List<Double> deadLetters) {}

  record Report(List<ServiceRow> types, List<MessageRow> messages, Series series) {}

  private final Sampler sampler;

  TypeReports(Sampler sampler) {
    this.sampler = sampler;
  }

  static int minutes(Question question) {
    return (int) question.number("minutes", 1, Sampler.MAX_MINUTES, 5);
  }

  Report here(Question question) {
    List<Reading> all = sampler.readings();
    int steps = minutes(question) * 60 / Sampler.STEP_SECONDS;
    List<Reading> readings = all.subList(Math.max(0, all.size() - steps - 1), all.size());
    Predicate<String> wanted = type -> question.text("type").map(type::equals).orElse(true);
    Series series =
        new Series(
            rates(readings, reading -> sum(reading, wanted, OfService::messages)),
            rates(readings, reading -> sum(reading, wanted, OfService::busyMillis) / 1000),
            rates(readings, reading -> sum(reading, wanted, OfService::failures)),
            rates(readings, Reading::deadLetters));
    if (readings.size() == 1) {
      return new Report(List.of(), List.of(), series);
    }
    Reading first = readings.getFirst();
    Reading last = readings.getLast();
    return new Report(
        last.services().keySet().stream().filter(wanted).map(it -> row(it, first, last)).toList(),
        last.messages().keySet().stream()
            .filter(message -> wanted.test(message.type()))
            .map(message -> row(message, first, last))
            .filter(row -> row.busy() > 0 || row.failures() > 0)
            .toList(),
        series);
  }

  private static ServiceRow row(String type, Reading first, Reading last) {
    OfService then = first.of(type);
    OfService now = last.of(type);
    double seconds = last.secondsSince(first);
    List<Long> calls = growth(then.calls(), now.calls());
    return new ServiceRow(
        type,
        now.services(),
        (now.messages() - then.messages()) / seconds,
        (now.busyMillis() - then.busyMillis()) / 1000.0 / seconds,
        now.failures() - then.failures(),
        now.restarts() - then.restarts(),
        calls.stream().mapToLong(Long::longValue).sum() / seconds,
        calls,
        growth(then.waits(), now.waits()));
  }

  private static MessageRow row(MessageType type, Reading first, Reading last) {
    OfMessage then = first.of(type);
    OfMessage now = last.of(type);
    return new MessageRow(
        type.type(),
        type.message(),
        (now.busyMillis() - then.busyMillis()) / 1000.0 / last.secondsSince(first),
        now.failures() - then.failures());
  }

  private static List<Long> growth(List<Long> then, List<Long> now) {
    return IntStream.range(0, now.size()).mapToObj(i -> now.get(i) - then.get(i)).toList();
  }

  private static double sum(
      Reading reading, Predicate<String> wanted, ToDoubleFunction<OfService> figure) {
    return reading.services().entrySet().stream()
        .filter(entry -> wanted.test(entry.getKey()))
        .mapToDouble(entry -> figure.applyAsDouble(entry.getValue()))
        .sum();
  }

  private static List<Double> rates(List<Reading> readings, ToDoubleFunction<Reading> total) {
    double[] totals = readings.stream().mapToDouble(total).toArray();
    return IntStream.range(1, totals.length)
        .mapToObj(
            i -> (totals[i] - totals[i - 1]) / readings.get(i).secondsSince(readings.get(i - 1)))
        .toList();
  }
}
