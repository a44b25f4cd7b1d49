package dev.orrery.durable;

import dev.orrery.Dispatcher;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Supervision;
import dev.orrery.internal.journal.Append;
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
final class DurableInstance<M, E, S> implements Service<M> {
  /** An outage of any length stops no service; while it lasts, each message fails at once. */
  static final Supervision JOURNAL_FAILURES =
      Supervision.restart()
          .on(JournalException.NotRecovered.class, Supervision.resume())
          .on(JournalException.Unreadable.class, Supervision.stop())
          .on(
              JournalException.NotCommitted.class,
              Supervision.restart()
                  .backoff(Duration.ofMillis(10), Duration.ofMillis(250))
                  .limit(Integer.MAX_VALUE, Duration.ofSeconds(1)));

  private static final Duration RECOVERY_PAUSE = Duration.ofSeconds(1);

  private final DurableService<M, E, S> service;
  private final History<E, S> history;
  private final Reminders reminders;

  /** Set once the service's own {@code onStart} has begun. */
  private @Nullable Context started;

  private @Nullable Service<M> behavior;

  DurableInstance(DurableService<M, E, S> service, History<E, S> history, Reminders reminders) {
    this.service = service;
    this.history = history;
    this.reminders = reminders;
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  @Override
  public void onStart(ServiceContext<M> context) throws Exception {
    context.await(CompletableFuture.completedFuture(true)); // Throws where blocking is forbidden.
    try {
      history.recover();
    } catch (JournalException e) {
      // Not thrown yet, so that the call which started an entity fails with the cause.
      context.log().warn("{}", e.getMessage());
      var unused = context.fork(() -> keepTrying(context));
      return;
    }
    recovered(context);
  }

  /** A service that works by its own timers gets no message that would make it try again. */
  private boolean keepTrying(ServiceContext<M> context) throws Exception {
    while (started == null) {
      context.sleep(RECOVERY_PAUSE);
      try {
        recovered(context);
      } catch (JournalException.NotRecovered e) {
        context.log().debug("{}", e.getMessage());
      }
    }
    return true;
  }

  private Context recovered(ServiceContext<M> context) throws Exception {
    if (!history.isRecovered()) {
      history.recover();
    }
    Context durable = started;
    if (durable == null) {
      durable = new Context(context);
      started = durable;
      service.onStart(durable);
      history.state();
    }
    return durable;
  }

  @Override
  public void receive(ServiceContext<M> context, M message) throws Exception {
    Context durable = recovered(context);
    if (behavior == null) {
      service.receive(durable, message);
    } else {
      behavior.receive(durable, message);
    }
    history.state(); // Throws a commit's failure again if the handler caught it.
  }

  @Override
  public void onStop(ServiceContext<M> context) throws Exception {
    if (started != null) {
      service.onStop(started);
    }
  }

  private final class Context extends ForwardingContext<M> implements DurableContext<M, E, S> {
    Context(ServiceContext<M> context) {
      super(context);
    }

    /** Changes nothing, but throws on a foreign thread. An await would let other tasks run. */
    private void requireOwnTask() {
      try {
        context.become(DurableInstance.this);
      } catch (IllegalStateException e) {
        throw new IllegalStateException(
            "The context of %s is only for its own tasks; send the service a message"
                .formatted(history.stream()),
            e);
      }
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
      requireOwnTask();
      Draft<E> draft = new Draft<>(clock().instant(), reminders.defaultPeriod());
      changes.accept(draft);
      draft.finish();
      String type = history.stream().type();
      if (!draft.reminders.isEmpty()) {
        reminders.requireDelivery(type);
      }
      if (!draft.isEmpty()) {
        history.commit(draft);
      }
      for (Append.Reminder set : draft.reminders.values()) {
        reminders.wasSet(type, set.dueAtMillis());
      }
      return history.state();
    }

    @Override
    public void become(Service<M> next) {
      requireOwnTask();
      behavior = next;
    }
  }
}
