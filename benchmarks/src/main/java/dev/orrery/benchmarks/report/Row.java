package dev.orrery.benchmarks.report;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Sample;
import dev.orrery.benchmarks.measure.Unit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One figure, for every contender that has it. */
record Row(String name, Unit unit, Map<Contender, Summary> contenders) {
  static List<Row> of(List<Sample> samples) {
    return samples.stream()
        .sorted(Comparator.comparing(Sample::workload))
        .collect(groupingBy(Row::nameOf, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(Row::ofOneFigure)
        .toList();
  }

  private static String nameOf(Sample sample) {
    return (sample.workload() + " " + sample.figure()).strip();
  }

  private static Row ofOneFigure(List<Sample> samples) {
    return new Row(
        nameOf(samples.getFirst()),
        samples.getFirst().unit(),
        samples.stream()
            .collect(
                groupingBy(
                    Sample::contender, TreeMap::new, collectingAndThen(toList(), Summary::of))));
  }

  Optional<Double> median(Contender contender) {
    return Optional.ofNullable(contenders.get(contender)).map(Summary::median);
  }

  /** The median of the better of Pekko's two configurations. */
  Optional<Double> betterPekko() {
    return Stream.of(Contender.PEKKO, Contender.PEKKO_TUNED)
        .flatMap(pekko -> median(pekko).stream())
        .reduce((one, other) -> unit.advantage(one, other) > 1 ? one : other);
  }

  /** How many times better Orrery is than the better Pekko; under 1 where it loses. */
  Optional<Double> ratio() {
    return advantageOver(betterPekko());
  }

  /** How many times better Orrery is than its earlier release. */
  Optional<Double> gain() {
    return advantageOver(median(Contender.BASELINE));
  }

  private Optional<Double> advantageOver(Optional<Double> other) {
    return median(Contender.ORRERY)
        .flatMap(ours -> other.map(theirs -> unit.advantage(ours, theirs)))
        .filter(Double::isFinite);
  }
}
