package dev.orrery;

import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * What a service can do besides sending. {@link #self}, {@link #node}, {@link #clock} and {@link
 * #log} are for any thread. The rest is only for the service's own handlers and tasks, and throws
 * {@link IllegalStateException} on another thread. The functions given here run in the service's
 * turn, so they may use its state; one that returns null gives no message.
 *
 * @param <M> the service's protocol
 */
public interface ServiceContext<M> {
  /** This service's handle. */
  Handle<M> self();

  /** The node that this service runs on. */
  Node node();

  /** The time of day, which a test node moves by hand. */
  Clock clock();

  /** A logger whose lines carry {@code service} and {@code node} in the MDC. */
  Logger log();

  /**
   * As {@link Node#spawn(Spec)}, for a child, which stops before this service stops or restarts.
   */
  <C> Handle<C> spawn(Spec<C> spec);

  /** Stops this service after the current message. What is left becomes dead letters. */
  void stop();

  /**
   * Gives the following messages to another {@code receive}, until a restart. {@code onStop} is
   * still that of the instance that was started.
   */
  void become(Service<M> behavior);

  /**
   * Gets one message when the service behind the handle has stopped, also if it already has, or
   * when the link to its node ends. For a name or an entity, that is its current holder.
   *
   * @throws IllegalArgumentException for a group, which has no single holder
   */
  Registration watch(Handle<?> handle, Function<Terminated, ? extends M> toMessage);

  /** Gets the message after the delay, never earlier; at once if the delay is zero or less. */
  Scheduled after(Duration delay, M message);

  /**
   * Gets the message once per period. Ticks that fall due while one is waiting are skipped.
   *
   * @throws IllegalArgumentException unless the period is positive
   */
  Scheduled every(Duration period, M message);

  /**
   * Gets the message each time this service has had no other for that long; the ticks of its own
   * {@link #every} do not count. It replaces an earlier idle timeout.
   *
   * @throws IllegalArgumentException unless the timeout is positive
   */
  Scheduled whenIdle(Duration timeout, M message);

  /**
   * Gets a stage's outcome as a message, whatever the mailbox's capacity. The function receives the
   * value or the unwrapped error; the other is null.
   */
  <T> void pipe(
      CompletionStage<T> stage,
      BiFunction<@Nullable T, @Nullable Throwable, ? extends M> toMessage);

  /**
   * A handle that takes another protocol and translates it for this service. There is one per type:
   * asking again gives the same handle and replaces its function.
   */
  <T> Handle<T> adapter(Class<T> type, Function<? super T, ? extends M> toMessage);

  /**
   * Puts a message aside until {@link #unstash}. Past {@code orrery.node.stash-capacity} it becomes
   * a dead letter.
   */
  void stash(M message);

  /** Has the stashed messages handled next, in their order, ahead of the mailbox. */
  void unstash();

  /**
   * Pauses this task.
   *
   * @throws IllegalStateException unless the dispatcher is sequential or re-entrant
   * @throws CallException if the service is stopped or restarted meanwhile
   */
  void sleep(Duration duration);

  /**
   * Pauses this task until the stage completes, and returns its value. An unchecked failure is
   * thrown as it is, a checked one inside a {@link java.util.concurrent.CompletionException}.
   *
   * @throws IllegalStateException unless the dispatcher is sequential or re-entrant
   * @throws CallException if the service is stopped or restarted meanwhile
   */
  <T extends @Nullable Object> T await(CompletionStage<T> stage);

  /**
   * Starts another task in this service. Tasks take turns only at {@code call}, {@code sleep} and
   * {@code await}, and messages are handled while a forked task waits. What the task throws fails
   * the stage and goes to the service's supervision.
   *
   * @throws IllegalStateException unless the dispatcher is sequential or re-entrant, or if the
   *     service has {@code orrery.node.max-tasks} forked tasks already
   */
  <T extends @Nullable Object> CompletionStage<T> fork(Callable<T> task);

  /** As {@link #fork(Callable)}, for a task with no result. */
  CompletionStage<Void> fork(Runnable task);

  /**
   * A stream for one subscriber, whose items a loop gives. The loop is a {@linkplain #fork fork}
   * that begins when the subscriber comes, and lets other tasks run at each item. If it throws or
   * the service stops, the subscriber fails with a {@link CallException}.
   *
   * @throws IllegalStateException as {@link #fork(Callable)}
   */
  default <T> Flow.Publisher<T> writeStream(StreamWriter<T> writer) {
    throw new UnsupportedOperationException(getClass().getName() + " writes no streams");
  }

  /**
   * Subscribes to a stream, for a loop to read. Close the reader to leave early; one that is still
   * open is closed when this instance ends.
   *
   * @throws IllegalStateException unless the dispatcher is sequential or re-entrant
   */
  default <T> StreamReader<T> readStream(Flow.Publisher<? extends T> stream) {
    throw new UnsupportedOperationException(getClass().getName() + " reads no streams");
  }

  /**
   * Why this instance is ending.
   *
   * @throws IllegalStateException outside {@link Service#onStop}
   */
  StopCause stopCause();

  /** In {@link Service#onStop}, the exception that ends this instance, if one does. */
  Optional<Throwable> failure();

  /**
   * For a singleton, an entity or a child of one, in a cluster with an arbiter: a number that is
   * higher for each later holder, and may rise for the same one. Give it to another system with
   * each write, so that it can refuse a holder that has been replaced. For any thread.
   */
  default OptionalLong fencingToken() {
    return OptionalLong.empty();
  }
}
