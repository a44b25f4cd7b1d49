package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.history.Event.Kind;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.EventTable;
import dev.orrery.internal.journal.Head;
import dev.orrery.internal.journal.JournalCounts;
import dev.orrery.internal.journal.JournalHealth;
import dev.orrery.internal.journal.MessageTable;
import dev.orrery.internal.journal.ProjectionTable;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.journal.StreamId;
import dev.orrery.internal.node.LocalNode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The journals that a node uses, and what an operator can do to them. Its methods block. */
final class JournalReports {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
  private static final Duration PATIENCE = Duration.ofMillis(2500);
  private static final Duration SUMMARY_AGE = Duration.ofSeconds(2);
  private static final Duration SUMMARY_PATIENCE = Duration.ofMillis(200);

  record Journals(List<Journal> journals) {}

  record Journal(
      String database,
      @Nullable String problem,
      long commits,
      long failedCommits,
      long commitsWaiting,
      long recoveries,
      long recoveriesWaiting,
      long waiting,
      List<Projection> projections,
      long parkedCount,
      List<Parked> parked) {}

  record Projection(
      String name,
      String type,
      String state,
      long offset,
      long lag,
      long lagMillis,
      @Nullable String failure) {}

  record Parked(
      long id,
      String type,
      String entity,
      String sender,
      String message,
      int attempts,
      String failure,
      String since) {}

  /** The payload is the stored JSON, as text. */
  record Event(long sequence, long offset, String time, String name, String payload) {}

  /** The sequence is the id's last. The snapshot is its state as JSON, if one is stored. */
  record Events(
      String type,
      String id,
      long sequence,
      @Nullable String snapshot,
      List<Event> events,
      @Nullable Long next) {}

  record Unparked(long id, String action, String type, String entity) {}

  private interface Use<T> {
    T of(Store store) throws SQLException;
  }

  private final LocalNode node;
  private final EventLog history;

  JournalReports(LocalNode node, EventLog history) {
    this.node = node;
    this.history = history;
  }

  Journals journals() {
    return new Journals(node.journals().stream().map(this::journal).toList());
  }

  private Journal journal(Store store) {
    JournalHealth.Report report = store.health().report(Duration.ZERO, PATIENCE);
    JournalCounts counts = store.counts();
    return new Journal(
        store.name(),
        report.problem(),
        counts.commits(),
        counts.failures(JournalCounts.Failure.NOT_STORED)
            + counts.failures(JournalCounts.Failure.IN_DOUBT)
            + counts.failures(JournalCounts.Failure.CONFLICT),
        store.commitsWaiting(),
        counts.recoveries(),
        store.recoveries().waiting(),
        report.messages().waiting(),
        report.projections().stream().map(each -> projection(each.row(), each.lag())).toList(),
        report.messages().parked(),
        report.parked().stream().map(JournalReports::parked).toList());
  }

  List<Problem> problems(long nowMillis) {
    List<Problem> problems = new ArrayList<>();
    for (Store store : node.journals()) {
      JournalHealth.Report report = store.health().report(SUMMARY_AGE, SUMMARY_PATIENCE);
      if (report.problem() != null) {
        String text = "The journal in " + store.name() + " is unwell: " + report.problem();
        problems.add(Problem.Kind.JOURNAL.on(node.name(), text));
      }
      for (JournalHealth.Following each : report.projections()) {
        if (each.row().failure() != null) {
          String text = "The projection " + each.row().name() + " fails on " + each.row().failure();
          problems.add(Problem.Kind.PROJECTION.on(node.name(), text));
        } else if (each.lag().millisAt(nowMillis) > Diagnosis.LATELY.toMillis()) {
          // With no figure, so that all the nodes that see it say the same.
          String text =
              "The projection %s is %sover a minute behind."
                  .formatted(each.row().name(), each.row().paused() ? "paused, and " : "");
          problems.add(Problem.Kind.LAG.on(node.name(), text));
        }
      }
      if (report.messages().parked() > 0) {
        String text =
            "Parked: " + Problem.plural(report.messages().parked(), "durable message") + ".";
        problems.add(Problem.Kind.PARKED.on(node.name(), text));
      }
    }
    return problems;
  }

  Events events(Question question) {
    StreamId stream;
    try {
      stream = new StreamId(required(question, "type"), required(question, "id"));
      StreamId.storable("A type", stream.type(), StreamId.MAX_NAME_BYTES);
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, String.valueOf(e.getMessage()));
    }
    long from = question.number("from", 1, Long.MAX_VALUE, 1);
    int limit = (int) question.number("limit", 1, 1000, 100);
    return in(question, store -> events(store, stream, from, limit));
  }

  private static Events events(Store store, StreamId stream, long from, int limit)
      throws SQLException {
    EventTable.Start start = store.events().start(stream);
    if (start.head().equals(Head.EMPTY)) {
      throw new Refusal(404, "The journal has nothing of " + stream);
    }
    List<EventRow> rows = store.events().pageOf(stream, from, limit);
    long last = start.head().sequence();
    return new Events(
        stream.type(),
        stream.id(),
        last,
        start.snapshot() == null ? null : start.snapshot().json(),
        rows.stream().map(JournalReports::event).toList(),
        rows.isEmpty() || rows.getLast().sequence() >= last ? null : rows.getLast().sequence() + 1);
  }

  Projection steer(Question question) {
    String name = required(question, "name");
    String word = action(question, "pause", "resume", "rebuild", "skip");
    ProjectionTable.Action action = ProjectionTable.Action.valueOf(word.toUpperCase(Locale.ROOT));
    return in(
        question,
        store -> {
          ProjectionTable table = store.projections();
          // The name is looked for first, as it may be text that the database would refuse.
          if (!store.schema().isCurrent()
              || table.all().stream().noneMatch(row -> row.name().equals(name))) {
            throw new Refusal(404, "No projection is named " + name);
          }
          try {
            ProjectionTable.Row row = table.control(name, action).orElseThrow();
            note("the projection " + name, word);
            return projection(row, table.lag(row));
          } catch (IllegalStateException refused) {
            throw new Refusal(409, String.valueOf(refused.getMessage()));
          }
        });
  }

  Unparked unpark(Question question) {
    required(question, "id");
    long id = question.number("id", 1, Long.MAX_VALUE, 0);
    String action = action(question, "retry", "discard");
    StreamId receiver =
        in(
            question,
            store -> {
              Optional<StreamId> found =
                  !store.schema().isCurrent()
                      ? Optional.empty()
                      : action.equals("retry")
                          ? store.messages().retry(id)
                          : store.messages().discard(id);
              return found.orElseThrow(
                  () -> new Refusal(404, "No parked message has the id " + id));
            });
    note("the parked message " + id + " to " + receiver, action);
    return new Unparked(id, action, receiver.type(), receiver.id());
  }

  private void note(String subject, String action) {
    LOG.warn("An operator has chosen '{}' for {}", action, subject);
    history.add(Kind.OPERATOR, subject, "'" + action + "' was chosen through the admin port");
  }

  private <T> T in(Question question, Use<T> use) {
    List<Store> stores = List.copyOf(node.journals());
    if (stores.isEmpty()) {
      throw new Refusal(404, "Node " + node.name() + " uses no journal; ask another with node");
    }
    if (stores.size() > 1 && question.text("journal").isEmpty()) {
      List<String> names = stores.stream().map(Store::name).toList();
      throw new Refusal(400, "Say which journal, by its place from 1 in " + names);
    }
    try {
      return use.of(stores.get((int) question.number("journal", 1, stores.size(), 1) - 1));
    } catch (SQLException e) {
      throw new Refusal(503, "The journal's database failed: " + e.getMessage());
    }
  }

  private static String required(Question question, String name) {
    return question.text(name).orElseThrow(() -> new Refusal(400, "Give the parameter " + name));
  }

  private static String action(Question question, String... known) {
    String action = required(question, "action");
    if (Stream.of(known).noneMatch(action::equals)) {
      throw new Refusal(400, "action must be one of " + List.of(known) + ", not " + action);
    }
    return action;
  }

  private static Projection projection(ProjectionTable.Row row, ProjectionTable.Lag lag) {
    String state = row.paused() ? "paused" : row.failure() != null ? "failing" : "running";
    long millis = lag.millisAt(System.currentTimeMillis());
    return new Projection(
        row.name(), row.type(), state, row.offset(), lag.events(), millis, row.failure());
  }

  private static Parked parked(MessageTable.Row row) {
    return new Parked(
        row.offset(),
        row.to().type(),
        row.to().id(),
        row.from().type() + "/" + row.from().id(),
        row.payload().name(),
        row.attempts(),
        row.failure(),
        Instant.ofEpochMilli(row.storedAtMillis()).toString());
  }

  private static Event event(EventRow row) {
    String time = Instant.ofEpochMilli(row.storedAtMillis()).toString();
    return new Event(
        row.sequence(), row.offset(), time, row.payload().name(), row.payload().json());
  }
}
