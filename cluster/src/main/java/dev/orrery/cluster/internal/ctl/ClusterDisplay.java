package dev.orrery.cluster.internal.ctl;

import static dev.orrery.cluster.internal.ctl.Display.brief;
import static dev.orrery.cluster.internal.ctl.Display.handle;
import static dev.orrery.cluster.internal.ctl.Display.list;
import static dev.orrery.cluster.internal.ctl.Display.text;
import static dev.orrery.cluster.internal.ctl.Display.time;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Locale;

/** The API's answers about all members at once, for people. */
final class ClusterDisplay {
  private ClusterDisplay() {}

  static void health(Display display, JsonNode health) {
    JsonNode problems = health.path("problems");
    if (problems.isEmpty()) {
      display.line("The cluster is well.");
    }
    for (JsonNode problem : problems) {
      display.line(
          "%-8s  [%s] %s"
              .formatted(
                  text(problem, "severity").toUpperCase(Locale.ROOT),
                  list(problem.path("nodes")),
                  text(problem, "text")));
    }
    display.line("");
    Table table = new Table().row("NODE", "STATE", "SERVICES", "BACKLOG", "STUCK", "DEAD LETTERS");
    for (JsonNode node : health.path("nodes")) {
      table.row(
          text(node, "name"),
          state(node) + (node.path("older").asBoolean() ? " (0.1.0)" : ""),
          text(node, "services"),
          text(node, "backlog"),
          text(node, "stuck"),
          text(node, "deadLetters"));
    }
    table.print(display.out());
  }

  static void search(Display display, JsonNode found) {
    if (found.hasNonNull("entity")) {
      entity(display, found.path("entity"));
      display.line("");
    }
    if (found.path("services").isEmpty()) {
      display.line("No running service matches.");
    } else {
      display.services(found);
    }
    footnotes(display, found, "There are more: raise --limit, or give a longer text");
  }

  static void entity(Display display, JsonNode entity) {
    JsonNode service = entity.path("service");
    String why = text(entity, "why");
    Table table =
        new Table()
            .row("Entity", text(entity, "type") + "/" + text(entity, "id"))
            .row("Shard", text(entity, "shard") + " of " + text(entity, "shards"))
            .row("Node", entity.path("holder").asText("(vacant)"));
    if (service.isObject()) {
      table.row("Service", handle(service) + ", " + text(service, "state"));
    } else if (why.isEmpty()) {
      table.row("Service", "not running; its next message starts it");
    }
    if (!why.isEmpty()) {
      table.row("Not served", why);
    }
    table.print(display.out());
  }

  static void history(Display display, JsonNode history) {
    Table table = new Table().row("TIME", "EVENT", "OF", "TIMES", "SEEN BY", "CAUSE");
    for (JsonNode event : history.path("events")) {
      table.row(
          time(event, "lastTime"),
          text(event, "kind"),
          text(event, "subject"),
          text(event, "count"),
          list(event.path("nodes")),
          text(event, "cause"));
    }
    table.print(display.out());
    footnotes(display, history, "There are earlier ones: raise --limit, or give --kinds");
  }

  static void types(Display display, JsonNode report) {
    Table types =
        new Table()
            .row(
                "TYPE",
                "SERVICES",
                "BUSY",
                "MESSAGES/S",
                "FAILURES",
                "RESTARTS",
                "CALLS/S",
                "CALL P50",
                "CALL P99",
                "WAIT P99");
    for (JsonNode type : report.path("types")) {
      types.row(
          text(type, "type"),
          text(type, "services"),
          busy(type),
          rate(type.path("messagesPerSecond")),
          text(type, "failures"),
          text(type, "restarts"),
          rate(type.path("callsPerSecond")),
          quantile(type.path("callMedian")),
          quantile(type.path("callP99")),
          quantile(type.path("waitP99")));
    }
    types.print(display.out());
    display.line("");
    Table messages = new Table().row("MESSAGE", "HANDLED BY", "BUSY", "FAILURES");
    for (JsonNode message : report.path("messages")) {
      messages.row(
          brief(text(message, "message")),
          text(message, "type"),
          busy(message),
          text(message, "failures"));
    }
    messages.print(display.out());
    footnotes(display, report, "");
  }

  static void deadLetters(Display display, JsonNode report) {
    if (report.path("counts").isEmpty()) {
      display.line("No dead letters.");
    } else {
      Table table =
          new Table().row("LATEST", "KEPT", "NODES", "REASON", "MESSAGE", "TARGET", "DETAIL");
      for (JsonNode group : report.path("groups")) {
        table.row(
            time(group, "lastTime"),
            text(group, "count"),
            list(group.path("nodes")),
            text(group, "reason"),
            brief(text(group, "message")),
            text(group, "target"),
            Display.detail(group));
      }
      table.print(display.out());
      display.totals(report.path("counts"));
    }
    footnotes(display, report, "There are earlier ones: give --node");
  }

  private static void footnotes(Display display, JsonNode answer, String ifMore) {
    if (answer.path("more").asBoolean()) {
      display.line(ifMore);
    }
    answer.path("unanswered").forEach(why -> display.line("Left out: " + why.asText()));
  }

  private static String state(JsonNode node) {
    if (node.hasNonNull("error")) {
      return "no answer";
    }
    String status = text(node, "status");
    return status.equals("up") && node.hasNonNull("notReady") ? "unready" : status;
  }

  private static String busy(JsonNode row) {
    return String.format(Locale.ROOT, "%.1f%%", row.path("busy").asDouble() * 100);
  }

  private static String rate(JsonNode rate) {
    return String.format(Locale.ROOT, "%.2f", rate.asDouble());
  }

  private static String quantile(JsonNode bucket) {
    if (!bucket.isObject()) {
      return "";
    }
    boolean bounded = bucket.hasNonNull("atMostMillis");
    BigDecimal millis = bucket.path(bounded ? "atMostMillis" : "overMillis").decimalValue();
    return (bounded ? "<=" : ">") + millis.stripTrailingZeros().toPlainString() + "ms";
  }
}
