package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.Dispatcher;
import dev.orrery.Reason;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Supervision;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.journal.Append;
import dev.orrery.internal.journal.StreamId;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.service.Context;
import dev.orrery.internal.service.Durable;
import java.time.Duration;
import java.util.List;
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
  private final Journal journal;
  private final DurableType<M, E, S> type;

  private RecoveryQueue.@Nullable Place place;
  private @Nullable Own own;
  private @Nullable Service<M> behavior;
  private @Nullable Inbox<M> inbox;

  /** What kept the message in hand from being stored. */
  private @Nullable RuntimeException commitFailure;

  DurableInstance(
      Journal journal,
      DurableType<M, E, S> type,
      StreamId stream,
      DurableService<M, E, S> service) {
    this.journal = journal;
    this.type = type;
    this.service = service;
    this.history = new History<>(journal.store, type, stream, service);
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
    RecoveryQueue.Place mine = place;
    if (mine == null) {
      context.await(CompletableFuture.completedFuture(true)); // Throws where blocking is forbidden.
      var unused = journal.nodes.on(context.node());
      mine = journal.recoveries.enter();
      place = mine;
      if (!mine.isFirst()) {
        mine.whenFirst(again);
      }
    }
    if (mine.isFirst()) {
      try {
        mine.recover(history);
      } finally {
        pauseRecovery();
      }
    }
  }

  @Override
  public void pauseRecovery() {
    if (place != null) {
      place.leave();
      place = null;
    }
  }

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
    if (message instanceof Courier.DurableMessage notice) {
      receiveDurable(context, notice);
    } else {
      handle(recovered(context), message);
    }
  }

  private void receiveDurable(ServiceContext<M> context, Courier.DurableMessage notice)
      throws Exception {
    boolean news = notice.open();
    Own durable = recovered(context);
    durable
        .inbox()
        .takeTurn(
            notice, news, requireNonNull(Turn.current()), message -> handle(durable, message));
  }

  private void handle(Own durable, M message) throws Exception {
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
      Draft<E> draft =
          new Draft<>(clock().instant(), journal.store.settings().reminderRepeat(), journal.codecs);
      changes.accept(draft);
      draft.finish();
      if (!draft.reminders.isEmpty()) {
        journal.reminders.requireDelivery(history.stream().type());
      }
      if (!draft.isEmpty()) {
        noteFailure(() -> announce(draft, store(draft, turn)));
      }
      resumeAfter(turn, "A commit");
      return history.state();
    }

    private History.Committed store(Draft<E> draft, Turn turn) {
      if (draft.erases() || !draft.sent.isEmpty()) {
        JournalException.requireSchema2(
            journal.store, draft.erases() ? "Erasure" : "A durable message");
      }
      History.Committed committed =
          draft.erases()
              ? inbox().erase(turn, removed -> history.commit(draft, removed))
              : history.commit(draft, inbox == null ? List.of() : inbox.heldBy(turn));
      if (inbox != null) {
        inbox.committedBy(turn);
      }
      return committed;
    }

    /** Tells those for whom the commit has made work, who would otherwise find it at a poll. */
    private void announce(Draft<E> draft, History.Committed committed) {
      String name = history.stream().type();
      Append append = committed.append();
      JournalOnNode here = journal.nodes.on(node());
      append.reminders().forEach(set -> journal.reminders.wasSet(name, set.dueAtMillis()));
      draft.receivers.forEach((to, key) -> here.announceMessage(key, to.id()));
      if (append.erases() || !append.events().isEmpty()) {
        here.announceEvents(name, committed.batch());
      }
      if (append.snapshot() != null) {
        here.age(type);
      }
    }

    Inbox<M> inbox() {
      inbox = inbox == null ? new Inbox<>(journal.store, type, history, this) : inbox;
      return inbox;
    }

    @Override
    public void stash(M message) {
      Turn turn = ownTurn("stash");
      if (inbox != null && inbox.isHeldBy(turn)) {
        throw new IllegalStateException(
            "A durable message cannot be stashed, as a crash would lose it; keep it in the state");
      }
      super.stash(message);
    }

    @Override
    public void become(Service<M> next) {
      ownTurn("become");
      behavior = next;
    }
  }
}
