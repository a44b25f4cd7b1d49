package dev.orrery.durable;

/**
 * A service whose state is the sum of its stored events. {@link Journal#spec} runs it on the
 * sequential dispatcher, where the node calls these methods one at a time.
 *
 * @param <M> the protocol
 * @param <E> the events, which must be immutable
 * @param <S> the state
 */
public interface DurableService<M, E, S> {
  /** The state before the first event. If the state is mutable, a fresh one at each call. */
  S initial();

  /**
   * The state after an event: a new one, or the given one changed. It runs again at every recovery,
   * so it must depend on nothing but its arguments and have no other effect. If it throws during a
   * commit, nothing is stored.
   */
  S apply(S state, E event);

  /** Handles one message. If it throws, the call that the message belongs to fails at once. */
  void receive(DurableContext<M, E, S> context, M message) throws Exception;

  /** Runs once the state is recovered, before the first message; again after each restart. */
  default void onStart(DurableContext<M, E, S> context) throws Exception {}

  /** Runs last on every instance whose {@link #onStart} ran. What it throws is only logged. */
  default void onStop(DurableContext<M, E, S> context) throws Exception {}
}
