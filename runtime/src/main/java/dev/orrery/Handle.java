package dev.orrery;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * Where messages go: a service, name, entity, group or channel, on this node or another. Any thread
 * may use a handle, and it may travel in a message.
 *
 * <p>Messages from one sender through one handle arrive in order, whichever methods sent them. One
 * that cannot be handled becomes a {@link DeadLetter}. Stages complete on virtual threads, and fail
 * with a {@link CallException}.
 *
 * @param <M> the protocol
 */
public interface Handle<M> {
  /** Sends a message without waiting. At a full mailbox or link it becomes a dead letter. */
  void tell(M message);

  /**
   * Sends a message even past the mailbox's capacity. The stage completes when the backlog ahead of
   * it is below that capacity, however long that takes, and fails if the message becomes a dead
   * letter first. A sender that awaits it is slowed to the receiver's pace and loses nothing.
   */
  CompletionStage<Void> send(M message);

  /** As {@link #send(Object)}, but the stage fails after the timeout. The message stays queued. */
  CompletionStage<Void> send(M message, Duration timeout);

  /** As {@link #ask(Function, Duration)}, with the timeout {@code orrery.node.call-timeout}. */
  <R> CompletionStage<R> ask(Function<Reply<R>, ? extends M> request);

  /**
   * Sends the message that {@code request} builds around a {@link Reply}. The stage gives the
   * answer. It fails as soon as it is known that none will come, or else after the timeout.
   */
  <R> CompletionStage<R> ask(Function<Reply<R>, ? extends M> request, Duration timeout);

  /** As {@link #call(Function, Duration)}, with the timeout {@code orrery.node.call-timeout}. */
  <R> R call(Function<Reply<R>, ? extends M> request);

  /**
   * Asks, and blocks until the answer comes. For sequential services, channel threads and the
   * application's own threads.
   *
   * @throws CallException if the call fails
   * @throws IllegalStateException on a worker or an event loop, which must never block
   */
  <R> R call(Function<Reply<R>, ? extends M> request, Duration timeout);

  /** This same handle, typed to accept only a part of its protocol. */
  @SuppressWarnings("unchecked") // A handle only consumes messages.
  default <N extends M> Handle<N> narrow() {
    return (Handle<N>) this;
  }
}
