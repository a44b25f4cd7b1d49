package dev.orrery.cluster.internal.ctl;

import static dev.orrery.cluster.internal.ctl.Display.text;
import static dev.orrery.cluster.internal.ctl.Display.time;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** The API's answers about journals, for people. */
final class JournalDisplay {
  private JournalDisplay() {}

  static void events(Display display, JsonNode page) {
    Table table = new Table().row("NUMBER", "TIME", "EVENT", "FIELDS");
    for (JsonNode event : page.path("events")) {
      table.row(
          text(event, "sequence"),
          time(event, "time"),
          text(event, "name"),
          text(event, "payload"));
    }
    if (!page.path("events").isEmpty()) {
      table.print(display.out());
    } else if (page.hasNonNull("snapshot")) {
      display.line("No such events. The stored state is " + text(page, "snapshot"));
    } else {
      display.line("No such events.");
    }
    if (page.hasNonNull("next")) {
      display.line("There are more: add --from " + text(page, "next"));
    }
  }

  static void projections(Display display, JsonNode report) {
    Table table = projectionTable();
    report
        .path("journals")
        .forEach(journal -> journal.path("projections").forEach(each -> add(table, each)));
    print(display, report, "projections", table, "No projections.");
  }

  static void projection(Display display, JsonNode projection) {
    Table table = projectionTable();
    add(table, projection);
    table.print(display.out());
  }

  static void parked(Display display, JsonNode report) {
    Table table = new Table().row("ID", "SENT", "MESSAGE", "FROM", "TO", "ATTEMPTS", "FAILURE");
    for (JsonNode journal : report.path("journals")) {
      for (JsonNode message : journal.path("parked")) {
        table.row(
            text(message, "id"),
            time(message, "since"),
            text(message, "message"),
            text(message, "sender"),
            text(message, "type") + "/" + text(message, "entity"),
            text(message, "attempts"),
            text(message, "failure"));
      }
    }
    print(display, report, "parked", table, "No parked messages.");
    for (JsonNode journal : report.path("journals")) {
      display.line(
          "In all: %s waiting, %s of them parked."
              .formatted(text(journal, "waiting"), text(journal, "parkedCount")));
    }
  }

  static void unparked(Display display, JsonNode answer) {
    String what =
        "message %s to %s/%s"
            .formatted(text(answer, "id"), text(answer, "type"), text(answer, "entity"));
    display.line(
        (text(answer, "action").equals("retry") ? "Will try again " : "Discarded ") + what + ".");
  }

  private static void print(
      Display display, JsonNode report, String list, Table table, String none) {
    JsonNode journals = report.path("journals");
    if (journals.valueStream().allMatch(journal -> journal.path(list).isEmpty())) {
      display.line(journals.isEmpty() ? "This node uses no journal; try --node." : none);
    } else {
      table.print(display.out());
    }
    for (JsonNode journal : journals) {
      if (journal.hasNonNull("problem")) {
        display.line("Problem with " + text(journal, "database") + ": " + text(journal, "problem"));
      }
    }
  }

  private static Table projectionTable() {
    return new Table().row("NAME", "TYPE", "STATE", "OFFSET", "LAG", "BEHIND", "FAILURE");
  }

  private static void add(Table table, JsonNode projection) {
    table.row(
        text(projection, "name"),
        text(projection, "type"),
        text(projection, "state"),
        text(projection, "offset"),
        text(projection, "lag"),
        String.format(Locale.ROOT, "%.1fs", projection.path("lagMillis").asDouble() / 1000),
        text(projection, "failure"));
  }
}
