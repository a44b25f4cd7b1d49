package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.history.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What happened: this node's events, and all members' as one list. The records are its JSON. */
final class History {
  /** Members that note the same thing within this time have seen one event. */
  private static final Duration SAME_TIME = Duration.ofSeconds(10);

  private static final Set<String> KINDS = names(Arrays.stream(Event.Kind.values()));
  private static final Set<String> MEMBERSHIP =
      names(Arrays.stream(Event.Kind.values()).filter(Event.Kind::isMembership));

  /**
   * @param nodes those that saw it
   */
  record Row(
      String kind,
      String subject,
      String cause,
      String time,
      String lastTime,
      long count,
      List<String> nodes) {}

  record Report(List<Row> events, boolean more, List<String> unanswered) {}

  private final EventLog log;
  private final String node;

  History(EventLog log, String node) {
    this.log = log;
    this.node = node;
  }

  Report here(Question question) {
    Set<String> kinds = kinds(question);
    List<Row> rows =
        log.recent().stream()
            .filter(event -> kinds.contains(event.kind().name()))
            .map(this::row)
            .toList();
    return limited(rows, question, false, List.of());
  }

  static Report merge(Survey survey, Question question) {
    // A wrong parameter is refused, and not passed off as members that did not answer.
    kinds(question);
    List<Report> reports = List.copyOf(survey.read(Report.class).values());
    List<Row> merged = new ArrayList<>();
    Map<List<String>, Integer> latest = new HashMap<>();
    for (Row row : sorted(reports.stream().flatMap(report -> report.events().stream()))) {
      // Each member has its own words for why a link ended.
      String cause = MEMBERSHIP.contains(row.kind()) ? "" : row.cause();
      List<String> likeness = List.of(row.kind(), row.subject(), cause);
      Integer index = latest.get(likeness);
      if (index != null && isSame(merged.get(index), row)) {
        merged.set(index, join(merged.get(index), row));
      } else {
        latest.put(likeness, merged.size());
        merged.add(row);
      }
    }
    boolean more = reports.stream().anyMatch(Report::more);
    return limited(sorted(merged.stream()).reversed(), question, more, survey.unanswered());
  }

  private static List<Row> sorted(Stream<Row> rows) {
    return rows.map(row -> Map.entry(Instant.parse(row.lastTime()), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static boolean isSame(Row earlier, Row later) {
    return !earlier.nodes().containsAll(later.nodes())
        && Instant.parse(later.time()).isBefore(Instant.parse(earlier.lastTime()).plus(SAME_TIME));
  }

  /** All see one change of a member or of the charter, but each counts its own shards. */
  private static Row join(Row earlier, Row later) {
    boolean once = MEMBERSHIP.contains(later.kind()) || later.kind().equals("CHARTER");
    return new Row(
        earlier.kind(),
        earlier.subject(),
        earlier.cause(),
        Stream.of(earlier.time(), later.time())
            .min(Comparator.comparing(Instant::parse))
            .orElseThrow(),
        once ? earlier.lastTime() : later.lastTime(),
        once ? earlier.count() : earlier.count() + later.count(),
        Stream.concat(earlier.nodes().stream(), later.nodes().stream()).sorted().toList());
  }

  private static Report limited(
      List<Row> rows, Question question, boolean more, List<String> unanswered) {
    long limit = question.number("limit", 1, 1000, 100);
    return new Report(rows.stream().limit(limit).toList(), more || rows.size() > limit, unanswered);
  }

  private static Set<String> kinds(Question question) {
    String given = question.text("kinds").orElse("");
    if (given.isEmpty()) {
      return KINDS;
    }
    List<String> kinds = List.of(given.toUpperCase(Locale.ROOT).split(",", -1));
    if (!KINDS.containsAll(kinds)) {
      throw new Refusal(
          400, "kinds takes some of " + Arrays.toString(Event.Kind.values()) + ", not " + given);
    }
    return Set.copyOf(kinds);
  }

  private Row row(Event event) {
    return new Row(
        event.kind().name(),
        event.subject(),
        event.cause(),
        event.time().toString(),
        event.lastTime().toString(),
        event.count(),
        List.of(node));
  }

  private static Set<String> names(Stream<Event.Kind> kinds) {
    return kinds.map(Event.Kind::name).collect(Collectors.toUnmodifiableSet());
  }
}
