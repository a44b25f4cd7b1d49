package dev.orrery.cluster.internal.admin;

import static dev.orrery.cluster.internal.admin.Problem.plural;

import dev.orrery.cluster.internal.admin.NodeReports.LinkRow;
import dev.orrery.cluster.internal.admin.NodeReports.MemberRow;
import dev.orrery.cluster.internal.admin.NodeReports.Summary;
import dev.orrery.cluster.internal.admin.Problem.Kind;
import dev.orrery.cluster.internal.admin.ServiceReports.Row;
import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.sampling.Census;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether the cluster is well, from every member's summary. What 0.1.0 tells too is judged here;
 * for the rest, each member names its own problems. The records are the API's JSON.
 */
final class Diagnosis {
  /** How long a loss or a failure counts as a problem. */
  static final Duration LATELY = Duration.ofMinutes(1);

  private static final Duration CRASH_SHOWN = Duration.ofMinutes(10);

  /** With more, the links that are up are left out, since they grow as the square. */
  private static final int MAX_NODES_WITH_LINKS = 8;

  /** A member that did not answer has an error, and no figures. */
  record NodeRow(
      String name,
      String address,
      List<String> roles,
      String status,
      boolean older,
      @Nullable String error,
      @Nullable String notReady,
      @Nullable Long clockMillis,
      @Nullable Long services,
      @Nullable Long backlog,
      @Nullable Long handled,
      @Nullable Integer stuck,
      @Nullable Long deadLetters,
      List<LinkRow> links) {}

  record Health(
      String cluster,
      String node,
      List<Problem> problems,
      List<NodeRow> nodes,
      List<Row> busiest) {}

  private final ClusterNode cluster;
  private final NodeReports node;
  private final PlacementReports placement;
  private final Members members;

  Diagnosis(ClusterNode cluster, NodeReports node, PlacementReports placement, Members members) {
    this.cluster = cluster;
    this.node = node;
    this.placement = placement;
    this.members = members;
  }

  /** Every summary whole. */
  JsonObject overview() {
    List<MemberRow> all = node.members();
    Map<String, Answer> answers = summaries(all).answers();
    List<JsonObject> nodes = new ArrayList<>();
    answers.forEach(
        (name, answer) ->
            all.stream()
                .filter(member -> member.name().equals(name))
                .map(member -> JsonObject.mapFrom(member).mergeIn(new JsonObject(answer.json())))
                .forEach(nodes::add));
    return JsonObject.of("cluster", clusterName(), "nodes", nodes, "placement", placement.shards());
  }

  Health health() {
    List<MemberRow> all = node.members();
    Survey survey = summaries(all);
    Map<String, Summary> summaries = survey.read(Summary.class);
    Map<String, String> errors = new HashMap<>();
    List<Problem> problems = new ArrayList<>(placement.clusterProblems());
    survey
        .answers()
        .forEach(
            (name, answer) -> {
              Summary summary = summaries.get(name);
              if (summary != null) {
                judge(name, summary, problems);
              } else {
                errors.put(name, answer.reasonOf(name));
                Kind kind = answer.status() == 504 ? Kind.SILENT : Kind.UNKNOWN;
                String hint = kind == Kind.SILENT ? ". It is frozen, overloaded or cut off." : ".";
                problems.add(kind.on(name, answer.reasonOf(name) + hint));
              }
            });
    addCrashes(survey.answers().keySet(), problems);
    addLosses(List.copyOf(summaries.values()), problems);
    boolean allLinks = all.size() <= MAX_NODES_WITH_LINKS;
    return new Health(
        clusterName(),
        members.self(),
        Problem.ranked(problems),
        all.stream()
            .map(it -> row(it, summaries.get(it.name()), errors.get(it.name()), allLinks))
            .toList(),
        summaries.values().stream()
            .flatMap(summary -> summary.busiest().stream())
            .sorted(Row.WORST)
            .limit(Census.BUSIEST)
            .toList());
  }

  private void judge(String name, Summary summary, List<Problem> problems) {
    int unnamed = summary.stuck();
    for (Row service : summary.busiest()) {
      String waiting = plural(service.backlog(), "message") + " waiting.";
      if (service.stuck()) {
        unnamed--;
        String text = service.label() + " is stuck on one message, with " + waiting;
        problems.add(Kind.STUCK.on(name, text, service.id()));
      } else if (service.backlog() > node.reportedBacklog()) {
        problems.add(Kind.BACKLOG.on(name, service.label() + " has " + waiting, service.id()));
      }
    }
    if (unnamed > 0) {
      problems.add(
          Kind.STUCK.on(name, name + " has " + plural(unnamed, "more stuck handler") + "."));
    }
    for (LinkRow link : summary.links()) {
      if (link.broken()) {
        problems.add(Kind.LINK.on(name, "The link to " + link.member() + " is not up."));
      }
    }
    if (summary.notReady() != null) {
      problems.add(Kind.UNREADY.on(name, name + " is not ready: " + summary.notReady() + "."));
    }
    if (summary.problems() != null) {
      problems.addAll(summary.problems());
    }
  }

  private void addCrashes(Set<String> up, List<Problem> problems) {
    Instant now = Instant.now();
    Set<String> told = new HashSet<>();
    for (Event event : cluster.events().recent()) {
      Duration age = Duration.between(event.time(), now);
      String name = event.subject();
      if (event.kind() == Event.Kind.DOWN && age.compareTo(CRASH_SHOWN) < 0 && told.add(name)) {
        String when =
            age.toMinutes() == 0
                ? "in the last minute"
                : plural(age.toMinutes(), "minute") + " ago";
        String since = up.contains(name) ? "It is back." : "It has not come back.";
        problems.add(
            Kind.DOWN.on(
                name, "%s went down %s: %s. %s".formatted(name, when, event.cause(), since)));
      }
    }
  }

  /** One problem for each reason, in the words of its latest dead letter. */
  private static void addLosses(List<Summary> summaries, List<Problem> problems) {
    Instant since = Instant.now().minus(LATELY);
    Map<String, String> texts = new HashMap<>();
    List<Problem> losses = new ArrayList<>();
    summaries.stream()
        .flatMap(summary -> summary.recentDeadLetters().stream())
        .map(letter -> Map.entry(Instant.parse(letter.time()), letter))
        .filter(timed -> timed.getKey().isAfter(since))
        .sorted(Map.Entry.comparingByKey(Comparator.reverseOrder()))
        .map(Map.Entry::getValue)
        .forEach(
            letter ->
                losses.add(
                    Kind.DEAD_LETTERS.on(
                        letter.node(),
                        texts.computeIfAbsent(
                            letter.reason(),
                            reason ->
                                "Messages became dead letters (%s). The latest was for %s: %s."
                                    .formatted(reason, letter.addressee(), letter.detail())))));
    // The reasons take turns at being the latest, and their rows should not.
    losses.sort(Comparator.comparing(Problem::text));
    problems.addAll(losses);
  }

  private NodeRow row(
      MemberRow member, @Nullable Summary summary, @Nullable String error, boolean allLinks) {
    return new NodeRow(
        member.name(),
        member.address(),
        member.roles(),
        member.status(),
        members.isOlder(member.name()),
        error,
        summary == null ? null : summary.notReady(),
        summary == null ? null : summary.clockMillis(),
        summary == null ? null : summary.services(),
        summary == null ? null : summary.backlog(),
        summary == null ? null : summary.handled(),
        summary == null ? null : summary.stuck(),
        summary == null ? null : summary.deadLetters(),
        summary == null
            ? List.of()
            : summary.links().stream().filter(link -> allLinks || link.broken()).toList());
  }

  private Survey summaries(List<MemberRow> all) {
    List<String> names = all.stream().map(MemberRow::name).distinct().toList();
    return members.survey(names, Question.of(Topic.SUMMARY));
  }

  private String clusterName() {
    return cluster.settings().link().clusterName();
  }
}
