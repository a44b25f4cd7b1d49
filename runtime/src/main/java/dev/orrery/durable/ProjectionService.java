package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.Dispatcher;
import dev.orrery.Registration;
import dev.orrery.Reply;
import dev.orrery.Scheduled;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.journal.EventRow;
import dev.orrery.internal.journal.JournalCounts;
import dev.orrery.internal.journal.ProjectionTable;
import dev.orrery.internal.journal.ProjectionTable.Action;
import dev.orrery.internal.journal.ProjectionTable.Row;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.service.Context;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Runs a projection or subscription, one batch per message. All that matters is in its row, which
 * it reads before each batch, so an operator on any node steers it by changing that.
 *
 * <p>Batches grow while they are quick, and shrink when they are slow or fail. A failure counts
 * only once the batch is down to the one event that causes it.
 */
final class ProjectionService implements Service<Projection> {
  private static final int FIRST_BATCH = 16;
  private static final int LARGEST_BATCH = 2048;

  /** How long a batch should take at most: on SQLite every commit waits for it. */
  static final long BATCH_NANOS = 100_000_000;

  /** Makes it look for events. */
  enum Step implements Projection, Hint {
    NEXT
  }

  /** What is done with the events. */
  interface Sink {
    boolean canReset();

    /** Clears {@code mustReset}, unless the row has changed. */
    void reset(Row row) throws Exception;

    /**
     * Handles the first of these, or more, and moves the offset past them unless the row has
     * changed. If it throws, the offset has not moved.
     */
    void handle(Row row, List<EventRow> batch) throws Exception;

    /** Whether a failure may be that of any event in the batch, and not only the first. */
    boolean failsAsAWhole();
  }

  private final Store store;
  private final JournalNodes nodes;
  private final String name;
  private final String type;
  private final Sink sink;

  private @Nullable Alarm alarm;
  private @Nullable Registration poll;
  private @Nullable Scheduled retry;
  private boolean registered;
  private boolean waitsForDatabase;
  private int batchLimit = FIRST_BATCH;
  private int failures;

  /** While the row keeps the revision at which it failed, nothing is tried before that time. */
  private long failedRevision = -1;

  private Instant retryAt = Instant.MIN;

  ProjectionService(Store store, JournalNodes nodes, String name, String type, Sink sink) {
    this.store = store;
    this.nodes = nodes;
    this.name = name;
    this.type = type;
    this.sink = sink;
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  @Override
  public void onStart(ServiceContext<Projection> context) {
    var unused = nodes.on(context.node());
    Alarm own = new Alarm(context.self(), Step.NEXT);
    alarm = own;
    poll = store.onPoll(own::poll);
    context.spawn(Doorbell.spec(Doorbell.forEvents(type), id -> own.ring()));
  }

  @Override
  public void onStop(ServiceContext<Projection> context) {
    if (poll != null) {
      poll.close();
    }
  }

  @Override
  public void receive(ServiceContext<Projection> context, Projection message) {
    switch (message) {
      case Step step -> step(context);
      case Projection.Pause(var reply) -> answer(context, reply, Action.PAUSE);
      case Projection.Resume(var reply) -> answer(context, reply, Action.RESUME);
      case Projection.Rebuild(var reply) -> answer(context, reply, Action.REBUILD);
      case Projection.Skip(var reply) -> answer(context, reply, Action.SKIP);
      case Projection.GetStatus(var reply) -> answer(context, reply, null);
    }
  }

  private void answer(
      ServiceContext<Projection> context, Reply<Projection.Status> reply, @Nullable Action action) {
    try {
      Row row = row();
      if (action != null) {
        row = store.projections().control(name, action).orElse(row);
        requireNonNull(alarm).ring();
      }
      ProjectionTable.Lag lag = store.projections().lag(row);
      Duration lagTime = Duration.ofMillis(lag.millisAt(context.clock().millis()));
      Optional<String> failure = Optional.ofNullable(row.failure());
      reply.complete(
          new Projection.Status(row.offset(), lag.events(), lagTime, row.paused(), failure));
    } catch (SQLException e) {
      reply.fail(JournalException.unavailable(e));
    } catch (IllegalStateException refused) {
      reply.fail(refused);
    }
  }

  private void step(ServiceContext<Projection> context) {
    Alarm own = requireNonNull(alarm);
    own.reset();
    try {
      if (!Context.isWindingDown(context) && advance(context, row())) {
        own.ring();
      }
      waitsForDatabase = false;
    } catch (SQLException e) {
      if (!waitsForDatabase) {
        store
            .logLimit()
            .warn(context.log(), "'{}' waits for the database: {}", name, e.getMessage());
      }
      waitsForDatabase = true;
    }
  }

  private Row row() throws SQLException {
    Optional<Row> found = registered ? store.projections().find(name) : Optional.empty();
    Row row =
        found.isPresent() ? found.get() : store.projections().register(name, type, sink.canReset());
    registered = true;
    if (!row.type().equals(type)) {
      throw new IllegalStateException(
          "The journal has a projection '%s' of '%s', not of '%s'; give this one another name"
              .formatted(name, row.type(), type));
    }
    return row;
  }

  /** Returns whether to look again at once. */
  private boolean advance(ServiceContext<Projection> context, Row row) throws SQLException {
    if (row.paused()
        || (row.revision() == failedRevision && context.clock().instant().isBefore(retryAt))) {
      return false;
    }
    failures = row.failure() == null ? 0 : failures;
    List<EventRow> batch =
        row.mustReset()
            ? List.of()
            : store.events().feed(type, row.offset(), row.failure() == null ? batchLimit : 1);
    if (batch.isEmpty() && !row.mustReset()) {
      if (row.failure() != null) { // Somebody has deleted the event.
        store.projections().advance(row, row.offset());
      }
      return false;
    }
    long start = store.machine().nanoTime();
    Throwable failure = attempt(row, batch);
    boolean slow = store.machine().nanoTime() - start > BATCH_NANOS;
    if (failure == null) {
      int full = batch.size() < batchLimit ? batchLimit : Math.min(LARGEST_BATCH, 2 * batchLimit);
      batchLimit = slow ? Math.max(1, batch.size() / 2) : full;
      nodes.on(context.node()).wakeAgeing(type);
      return true;
    }
    if (batch.size() > 1 && sink.failsAsAWhole()) {
      batchLimit = slow ? 1 : batch.size() / 2;
      return true;
    }
    return !requireNonNull(Turn.current()).isCancelled() && !fail(context, row, batch, failure);
  }

  private @Nullable Throwable attempt(Row row, List<EventRow> batch) {
    try {
      if (row.mustReset()) {
        sink.reset(row);
      } else {
        sink.handle(row, batch);
      }
      return null;
    } catch (Throwable e) {
      return UserCode.contained(e);
    }
  }

  /** Returns false if the row has changed, so that the failure no longer counts. */
  private boolean fail(
      ServiceContext<Projection> context, Row row, List<EventRow> batch, Throwable failure)
      throws SQLException {
    EventRow event = batch.isEmpty() ? null : batch.getFirst();
    String what =
        event == null
            ? "reset"
            : (event.isErasure() ? "the erasure" : "event " + event.sequence())
                + " of "
                + event.stream();
    String text = what + ": " + UserCode.describe(failure);
    if (!store.projections().fail(row, event == null ? 0 : event.offset(), text)) {
      return false;
    }
    store.counts().failed(JournalCounts.Failure.PROJECTION);
    String more = store.logLimit().admit(List.of(ProjectionService.class, name));
    if (more != null) {
      String line = "'%s' fails on %s, and will try it again; see 'ctl projections'%s";
      UserCode.log(context.log(), Level.ERROR, line.formatted(name, what, more), failure);
    }
    Duration pause = Retries.pause(failures++);
    failedRevision = row.revision() + 1;
    retryAt = context.clock().instant().plus(pause);
    if (retry != null) {
      retry.cancel();
    }
    retry = context.after(pause, Step.NEXT);
    return true;
  }
}
