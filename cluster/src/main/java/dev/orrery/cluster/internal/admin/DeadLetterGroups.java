package dev.orrery.cluster.internal.admin;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.orrery.cluster.internal.admin.DeadLetterReports.Report;
import dev.orrery.cluster.internal.admin.DeadLetterReports.Row;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The dead letters that the members keep, with those that are alike as one. It is its own JSON.
 *
 * @param counts the totals by reason, which go further back than the groups
 * @param groups the latest first
 */
record DeadLetterGroups(
    Map<String, Long> counts, List<Group> groups, boolean more, List<String> unanswered) {
  private static final int MAX_GROUPS = 300;

  record Group(
      String reason,
      String message,
      String target,
      boolean mayHaveArrived,
      String detail,
      int count,
      String time,
      String lastTime,
      List<String> nodes) {}

  static DeadLetterGroups of(Survey survey, Question question) {
    Collection<Report> reports = survey.read(Report.class).values();
    Map<String, Long> counts = new TreeMap<>();
    reports.forEach(report -> report.counts().forEach((why, n) -> counts.merge(why, n, Long::sum)));
    counts.values().removeIf(count -> count == 0);
    Optional<String> reason = question.text("reason");
    Collection<List<Row>> alike =
        reports.stream()
            .flatMap(report -> report.recent().stream())
            .filter(row -> reason.isEmpty() || reason.get().equalsIgnoreCase(row.reason()))
            .map(row -> Map.entry(Instant.parse(row.time()), row))
            .sorted(comparing(Map.Entry<Instant, Row>::getKey).reversed())
            .map(Map.Entry::getValue)
            .collect(groupingBy(DeadLetterGroups::likeness, LinkedHashMap::new, toList()))
            .values();
    return new DeadLetterGroups(
        counts,
        alike.stream().limit(MAX_GROUPS).map(DeadLetterGroups::group).toList(),
        alike.size() > MAX_GROUPS,
        survey.unanswered());
  }

  private static List<Object> likeness(Row row) {
    return List.of(
        row.reason(), row.message(), row.addressee(), row.mayHaveArrived(), row.detail());
  }

  private static Group group(List<Row> rows) {
    Row latest = rows.getFirst();
    return new Group(
        latest.reason(),
        latest.message(),
        latest.addressee(),
        latest.mayHaveArrived(),
        latest.detail(),
        rows.size(),
        rows.getLast().time(),
        latest.time(),
        rows.stream().map(Row::node).distinct().sorted().toList());
  }
}
