package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Registration;
import dev.orrery.Scheduled;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StopCause;
import dev.orrery.StreamReader;
import dev.orrery.StreamWriter;
import dev.orrery.Terminated;
import dev.orrery.internal.dispatch.Turn;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Checks that the service itself is calling, and passes each request to the class for it. A kind of
 * service that offers more extends it.
 */
public class Context<M> implements ServiceContext<M> {
  final Cell<M> cell;

  /** A further context for the service that was given this one. */
  protected Context(ServiceContext<M> given) {
    this((Cell<M>) given.self());
  }

  Context(Cell<M> cell) {
    this.cell = cell;
  }

  @Override
  public Handle<M> self() {
    return cell;
  }

  @Override
  public Node node() {
    return cell.messaging().owner();
  }

  @Override
  public Clock clock() {
    return cell.setup.spawner().clock();
  }

  @Override
  public Logger log() {
    return new ServiceLog(cell);
  }

  @Override
  public <C> Handle<C> spawn(Spec<C> spec) {
    ownTurn("spawn");
    requireNotEnding("spawn");
    return cell.setup.spawner().spawn(spec, cell, Keeper.NONE);
  }

  @Override
  public void stop() {
    ownTurn("stop");
    cell.stop();
  }

  @Override
  public void become(Service<M> behavior) {
    ownTurn("become");
    cell.instance.behave(requireNonNull(behavior, "behavior"));
  }

  @Override
  public Registration watch(Handle<?> handle, Function<Terminated, ? extends M> toMessage) {
    return own("watch").watches().watch(handle, requireNonNull(toMessage, "toMessage"));
  }

  @Override
  public Scheduled after(Duration delay, M message) {
    return own("after").timers().after(requireNonNull(delay), requireNonNull(message, "message"));
  }

  @Override
  public Scheduled every(Duration period, M message) {
    return own("every").timers().every(period, requireNonNull(message, "message"));
  }

  @Override
  public Scheduled whenIdle(Duration timeout, M message) {
    return own("whenIdle").timers().whenIdle(timeout, requireNonNull(message, "message"));
  }

  @Override
  public <T> void pipe(
      CompletionStage<T> stage,
      BiFunction<@Nullable T, @Nullable Throwable, ? extends M> toMessage) {
    own("pipe").pipes().pipe(stage, requireNonNull(toMessage, "toMessage"));
  }

  @Override
  public <T> Handle<T> adapter(Class<T> type, Function<? super T, ? extends M> toMessage) {
    return own("adapter").adapters().adapter(type, requireNonNull(toMessage, "toMessage"));
  }

  @Override
  public void stash(M message) {
    Turn turn = ownTurn("stash");
    cell.instance.extras().stash().add(requireNonNull(message, "message"), turn);
  }

  @Override
  public void unstash() {
    own("unstash").stash().returnAll();
    // In a fork or a re-entrant handler, nobody may be reading the mailbox.
    cell.nudge();
  }

  @Override
  public void sleep(Duration duration) {
    cell.setup.spawner().waits().sleep(cell, ownTask("sleep", "after"), duration);
  }

  @Override
  public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    return Waits.await(cell, ownTask("await", "pipe"), stage);
  }

  @Override
  public <T extends @Nullable Object> CompletionStage<T> fork(Callable<T> task) {
    Turn turn = ownTask("fork", "spawn");
    requireNotEnding("fork");
    return cell.setup
        .spawner()
        .waits()
        .fork(cell, requireNonNull(cell.instance.tasks()), turn, requireNonNull(task, "task"));
  }

  @Override
  @SuppressWarnings("NullAway") // Null is the only Void.
  public CompletionStage<Void> fork(Runnable task) {
    return fork(Executors.<Void>callable(task, null));
  }

  @Override
  public <T> Flow.Publisher<T> writeStream(StreamWriter<T> writer) {
    Turn turn = ownTask("writeStream", "spawn");
    requireNotEnding("write a stream");
    WrittenStream<T> stream = cell.setup.spawner().newStream(cell);
    stream.start(requireNonNull(cell.instance.tasks()), turn, requireNonNull(writer, "writer"));
    return stream;
  }

  @Override
  public <T> StreamReader<T> readStream(Flow.Publisher<? extends T> stream) {
    Supplier<Turn> task = () -> ownTask("readStream", "spawn");
    var unused = task.get();
    return cell.instance.extras().streams().read(requireNonNull(stream, "stream"), task);
  }

  @Override
  public StopCause stopCause() {
    ownTurn("stopCause");
    StopCause cause = cell.stopCause();
    if (cause == null) {
      throw new IllegalStateException("stopCause is only for onStop, in " + cell.label());
    }
    return cause;
  }

  @Override
  public Optional<Throwable> failure() {
    ownTurn("failure");
    return Optional.ofNullable(cell.stopCause() == null ? null : cell.instance.lastFailure());
  }

  @Override
  public OptionalLong fencingToken() {
    LeaseGuard lease = cell.setup.lease();
    long ballot = lease != null ? lease.ballot() : 0;
    return ballot == 0 ? OptionalLong.empty() : OptionalLong.of(ballot);
  }

  /** Whether the service will stop once it has no message, so that it should make itself none. */
  public static boolean isWindingDown(ServiceContext<?> context) {
    Cell<?> cell = (Cell<?>) context.self();
    return cell.isRaised(Flags.DRAIN | Flags.PASSIVATE) || cell.setup.spawner().isClosing();
  }

  /** The service is about to handle a message that was never in its mailbox. */
  public static void noteFetched(ServiceContext<?> context, Object message) {
    Cell<?> cell = (Cell<?>) context.self();
    cell.messaging().instruments().noteFetched(cell, message);
  }

  /** For a task that has blocked by other means: waits while the lease is suspended. */
  protected final void resumeAfter(Turn turn, String what) {
    if (!cell.mayResume(turn)) {
      throw Waits.stopped(cell, what);
    }
  }

  private Extras own(String method) {
    ownTurn(method);
    return cell.instance.extras();
  }

  /** The present turn, if it is this service's. */
  protected final Turn ownTurn(String method) {
    Turn turn = Turn.current();
    if (turn == null || turn.job() != cell) {
      throw new IllegalStateException(
          "context.%s is only for the handlers of %s, not thread '%s'; send the service a message"
              .formatted(method, cell.label(), Thread.currentThread().getName()));
    }
    return turn;
  }

  private Turn ownTask(String method, String instead) {
    Turn turn = ownTurn(method);
    if (!cell.setup.hasOwnThreads()) {
      throw new IllegalStateException(
          "context.%s needs Dispatcher.sequential() or reentrant(), and %s runs on %s; use %s there"
              .formatted(method, cell.label(), cell.setup.dispatcher(), "context." + instead));
    }
    return turn;
  }

  private void requireNotEnding(String method) {
    if (cell.isEnding()) {
      throw new IllegalStateException(cell.label() + " is stopping, and cannot " + method);
    }
  }
}
