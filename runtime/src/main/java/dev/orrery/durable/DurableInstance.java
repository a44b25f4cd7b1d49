package dev.orrery.durable;

import dev.orrery.Dispatcher;
import dev.orrery.Reason;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Supervision;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.journal.Append;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.service.Context;
import dev.orrery.internal.service.Durable;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a durable service as an ordinary one.
 *
 * <p>It waits for the database by blocking its virtual thread, not with {@code await}. So it keeps
 * its turn: no fork sees or writes half a commit, a stop lets the commit finish, and a test node is
 * not idle, and moves no time, until it has.
 */
final class DurableInstance<M, E, S> implements Service<M>, Durable {
  /** An outage of any length stops no service: it starts again, and that waits for the database. */
  static final Supervision JOURNAL_FAILURES =
      Supervision.restart()
          .on(JournalException.Unreadable.class, Supervision.stop())
          .on(JournalException.NotRecovered.class, restartSoon())
          .on(JournalException.NotCommitted.class, restartSoon());

  private final DurableService<M, E, S> service;
  private final History<E, S> history;
  private final Reminders reminders;

  private @Nullable Own own;
  private @Nullable Service<M> behavior;

  /** What kept the message in hand from being stored. */
  private @Nullable RuntimeException commitFailure;

  DurableInstance(DurableService<M, E, S> service, History<E, S> history, Reminders reminders) {
    this.service = service;
    this.history = history;
    this.reminders = reminders;
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  private static Supervision restartSoon() {
    return Supervision.restart()
        .backoff(Duration.ofMillis(10), Duration.ofMillis(250))
        .limit(Integer.MAX_VALUE, Duration.ofSeconds(1));
  }

  @Override
  public boolean isRecovered() {
    return history.isRecovered();
  }

  @Override
  public void recover(ServiceContext<?> context, Runnable again) {
    context.await(CompletableFuture.completedFuture(true)); // Throws where blocking is forbidden.
    history.recover();
  }

  @Override
  public void pauseRecovery() {}

  @Override
  public boolean isOutage(Throwable failure) {
    return failure instanceof JournalException journal
        && journal.kind() == JournalException.Kind.UNAVAILABLE;
  }

  @Override
  public @Nullable Failure notStored() {
    RuntimeException cause = commitFailure;
    commitFailure = null;
    boolean inDoubt = cause instanceof JournalException journal && journal.mayHaveBeenStored();
    return cause == null
        ? null
        : new Failure(Reason.NOT_STORED, inDoubt, UserCode.describe(cause), cause);
  }

  @Override
  public void onStart(ServiceContext<M> context) throws Exception {
    service.onStart(recovered(context));
    history.state();
  }

  @Override
  public void receive(ServiceContext<M> context, M message) throws Exception {
    commitFailure = null;
    Own durable = recovered(context);
    if (behavior == null) {
      service.receive(durable, message);
    } else {
      behavior.receive(durable, message);
    }
    history.state(); // Throws a commit's failure again if the handler caught it.
  }

  @Override
  public void onStop(ServiceContext<M> context) throws Exception {
    if (own != null) {
      service.onStop(own);
    }
  }

  /** The state is in doubt here only if supervision resumed after a commit had failed. */
  private Own recovered(ServiceContext<M> context) {
    if (!history.isRecovered()) {
      noteFailure(history::recover);
    }
    own = own == null ? new Own(context) : own;
    return own;
  }

  private void noteFailure(Runnable storage) {
    try {
      storage.run();
    } catch (RuntimeException e) {
      commitFailure = e;
      throw e;
    }
  }

  private final class Own extends Context<M> implements DurableContext<M, E, S> {
    Own(ServiceContext<M> context) {
      super(context);
    }

    @Override
    public String id() {
      return history.stream().id();
    }

    @Override
    public S state() {
      return history.state();
    }

    @Override
    public long sequence() {
      return history.sequence();
    }

    @Override
    public S commit(Consumer<Changes<E>> changes) {
      Turn turn = ownTurn("commit");
      Draft<E> draft = new Draft<>(clock().instant(), reminders.defaultPeriod());
      changes.accept(draft);
      draft.finish();
      String type = history.stream().type();
      if (!draft.reminders.isEmpty()) {
        reminders.requireDelivery(type);
      }
      if (!draft.isEmpty()) {
        noteFailure(() -> history.commit(draft));
      }
      for (Append.Reminder set : draft.reminders.values()) {
        reminders.wasSet(type, set.dueAtMillis());
      }
      resumeAfter(turn, "A commit");
      return history.state();
    }

    @Override
    public void become(Service<M> next) {
      ownTurn("become");
      behavior = next;
    }
  }
}
