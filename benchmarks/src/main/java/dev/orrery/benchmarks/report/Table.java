package dev.orrery.benchmarks.report;

import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Unit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The results for people: aligned for a terminal, and Markdown as it stands. */
public final class Table {
  private Table() {}

  /** The set-up, the table and the failures. */
  public static String of(Results results) {
    List<Row> rows = Row.of(results.samples());
    List<Contender> contenders =
        Arrays.stream(Contender.values())
            .filter(contender -> rows.stream().anyMatch(r -> r.contenders().containsKey(contender)))
            .toList();
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        line(
            "Workload",
            contenders.stream().map(Contender::title).toList(),
            "Ratio",
            "To baseline"));
    for (Row row : rows) {
      lines.add(
          line(
              row.name(),
              contenders.stream().map(contender -> cell(row, contender)).toList(),
              row.ratio().map(Unit.TIMES::format).orElse(""),
              row.gain().map(Unit.TIMES::format).orElse("")));
    }
    if (!contenders.contains(Contender.BASELINE)) {
      lines.forEach(List::removeLast);
    }

    var text = new StringBuilder();
    results.setup().forEach(setup -> text.append(setup).append('\n'));
    text.append("Medians ± half the range. The ratio is against the better Pekko;");
    text.append(" under 1×, Orrery loses.\n\n");
    align(lines, text);
    results.failures().forEach(failure -> text.append("\nFAILED: ").append(failure));
    return text.toString().stripTrailing();
  }

  private static List<String> line(String name, List<String> cells, String ratio, String gain) {
    List<String> line = new ArrayList<>(cells);
    line.addFirst(name);
    line.addAll(List.of(ratio, gain));
    return line;
  }

  private static String cell(Row row, Contender contender) {
    Summary summary = row.contenders().get(contender);
    if (summary == null) {
      return "";
    }
    String spread = summary.rounds() > 1 ? " ±" + summary.spreadPercent() + "%" : "";
    return row.unit().format(summary.median()) + spread;
  }

  private static void align(List<List<String>> lines, StringBuilder text) {
    int[] widths =
        IntStream.range(0, lines.getFirst().size())
            .map(column -> lines.stream().mapToInt(l -> l.get(column).length()).max().orElse(0))
            .toArray();
    lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    for (List<String> line : lines) {
      for (int column = 0; column < widths.length; column++) {
        String cell = line.get(column);
        text.append("| ").append(cell).repeat(' ', widths[column] - cell.length() + 1);
      }
      text.append("|\n");
    }
  }
}
