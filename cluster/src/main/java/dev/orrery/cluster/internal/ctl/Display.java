package dev.orrery.cluster.internal.ctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The API's answers, for people. */
record Display(PrintWriter out) {
  void members(JsonNode members) {
    Table table = new Table().row("NAME", "ADDRESS", "STATUS", "ROLES");
    for (JsonNode member : members) {
      table.row(
          text(member, "name"),
          text(member, "address"),
          text(member, "status") + (member.path("self").asBoolean() ? " (this node)" : ""),
          list(member.path("roles")));
    }
    table.print(out);
  }

  void services(JsonNode page) {
    Table table =
        new Table()
            .row("HANDLE", "NAME", "PROTOCOL", "DISPATCHER", "STATE", "BACKLOG", "HANDLED", "BUSY");
    for (JsonNode service : page.path("services")) {
      table.row(
          handle(service),
          text(service, "name"),
          brief(text(service, "protocol")),
          text(service, "dispatcher"),
          text(service, "state"),
          text(service, "backlog"),
          text(service, "handled"),
          busy(service));
    }
    table.print(out);
    if (page.hasNonNull("next")) {
      line("There are more: add --after " + text(page, "next"));
    }
  }

  void service(JsonNode detail) {
    JsonNode service = detail.path("service");
    String capacity = detail.hasNonNull("capacity") ? " of " + text(detail, "capacity") : "";
    new Table()
        .row("Handle", handle(service))
        .row("Name", text(service, "name"))
        .row("Protocol", text(service, "protocol"))
        .row("Class", text(detail, "type"))
        .row("Dispatcher", text(service, "dispatcher"))
        .row("State", text(service, "state"))
        .row("Handling", text(detail, "handling"))
        .row("Backlog", text(service, "backlog") + capacity)
        .row("Stashed", text(detail, "stashed"))
        .row("Handled", text(service, "handled"))
        .row("Busy", busy(service))
        .row("Parent", text(detail, "parent"))
        .row("Children", text(detail, "childCount") + "  " + list(detail.path("children")))
        .row("Pending calls", list(detail.path("pendingCalls")))
        .row("Tasks", text(detail, "taskCount"))
        .print(out);
    for (JsonNode task : detail.path("tasks")) {
      String waiting = task.hasNonNull("waitingFor") ? " for " + text(task, "waitingFor") : "";
      line("  " + text(task, "thread") + ": " + text(task, "state") + waiting);
      task.path("stack").forEach(frame -> line("      at " + frame.asText()));
    }
  }

  void deadLetters(JsonNode report) {
    if (report.path("recent").isEmpty()) {
      line("No dead letters.");
      return;
    }
    Table table = new Table().row("TIME", "REASON", "MESSAGE", "RECIPIENT", "TARGET", "DETAIL");
    for (JsonNode letter : report.path("recent")) {
      table.row(
          time(letter, "time"),
          text(letter, "reason"),
          brief(text(letter, "message")),
          text(letter, "recipient"),
          text(letter, "target"),
          detail(letter));
    }
    table.print(out);
    totals(report.path("counts"));
  }

  void totals(JsonNode counts) {
    line(
        counts.properties().stream()
            .filter(count -> count.getValue().asLong() > 0)
            .map(count -> count.getValue() + " " + count.getKey())
            .collect(Collectors.joining(", ", "In all: ", "")));
  }

  void shards(JsonNode placement) {
    Table table = new Table().row("NAME", "NODE", "COUNT", "SHARDS");
    for (JsonNode hosted : placement.path("hosted")) {
      Map<String, List<Integer>> byNode = new TreeMap<>();
      JsonNode holders = hosted.path("holders");
      for (int shard = 0; shard < holders.size(); shard++) {
        byNode
            .computeIfAbsent(holders.get(shard).asText("(vacant)"), node -> new ArrayList<>())
            .add(shard);
      }
      boolean singleton = hosted.path("singleton").asBoolean();
      byNode.forEach(
          (node, shards) ->
              table.row(
                  text(hosted, "name"),
                  node,
                  String.valueOf(shards.size()),
                  singleton
                      ? "singleton"
                      : shards.stream().map(String::valueOf).collect(Collectors.joining(" "))));
    }
    table.print(out);
    JsonNode absent = placement.path("absentVoters");
    line(
        "Voters: "
            + list(placement.path("voters"))
            + (absent.isEmpty() ? "" : " (absent: " + list(absent) + ")"));
    JsonNode charter = placement.path("charter");
    if (charter.isObject()) {
      line(
          "Charter: epoch "
              + text(charter, "epoch")
              + (charter.path("next").isEmpty()
                  ? ""
                  : ", changing to " + list(charter.path("next")))
              + (charter.path("challenged").asBoolean() ? ", challenged" : ""));
      if (charter.hasNonNull("arbiterProblem")) {
        line("The arbiter fails: " + text(charter, "arbiterProblem"));
      }
    }
    placement.path("problems").forEach(problem -> line("Problem: " + problem.asText()));
    for (JsonNode units : placement.path("unhosted")) {
      String shards =
          units.path("singleton").asBoolean() ? "" : " shards " + list(units.path("shards"));
      line(
          "Not served: %s%s (%s): %s"
              .formatted(text(units, "name"), shards, text(units, "state"), text(units, "why")));
    }
  }

  void stopped(JsonNode answer) {
    String handle = handle(answer.path("service"));
    line(
        answer.path("stopped").asBoolean()
            ? "Stopped " + handle + "."
            : handle + " will stop when its current message is done.");
  }

  void drained(JsonNode answer) {
    line("Drained " + text(answer, "node") + ". It is unready and hosts nothing until restarted.");
  }

  void line(String text) {
    out.println(Table.printable(text));
  }

  static String detail(JsonNode letter) {
    return text(letter, "detail")
        + (letter.path("mayHaveArrived").asBoolean() ? " (may have arrived)" : "");
  }

  /** To the second. */
  static String time(JsonNode object, String field) {
    return text(object, field).replaceFirst("\\.\\d+", "");
  }

  static String handle(JsonNode service) {
    return text(service, "node") + "/" + text(service, "id");
  }

  private static String busy(JsonNode service) {
    return String.format(Locale.ROOT, "%.1fs", service.path("busyMillis").asDouble() / 1000);
  }

  /** A class's name without its package. */
  static String brief(String type) {
    return type.substring(type.lastIndexOf('.') + 1).replace('$', '.');
  }

  static String list(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
  }

  static String text(JsonNode object, String field) {
    return object.path(field).asText("");
  }
}
