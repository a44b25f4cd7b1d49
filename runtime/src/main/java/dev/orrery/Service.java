package dev.orrery;

/**
 * Private state that handles one message at a time. The node calls these methods on the service's
 * {@link Dispatcher}, never two at once, so fields need no locks. What they throw goes to the
 * service's {@link Supervision}.
 *
 * @param <M> the protocol: the type of the messages, which must be immutable
 */
@FunctionalInterface
public interface Service<M> {
  /** Handles one message. If it throws, the call that the message belongs to fails at once. */
  void receive(ServiceContext<M> context, M message) throws Exception;

  /** Runs before the first message, and again on the fresh instance after each restart. */
  default void onStart(ServiceContext<M> context) throws Exception {}

  /**
   * Runs last on every instance that was started, after its children have stopped. {@link
   * ServiceContext#stopCause()} says why. What it throws is only logged.
   */
  default void onStop(ServiceContext<M> context) throws Exception {}

  /**
   * Where this service runs unless its {@link Spec} says otherwise. A service that blocks returns
   * {@link Dispatcher#sequential()}. Asked once, on the thread that spawns it.
   */
  default Dispatcher dispatcher() {
    return Dispatcher.workers();
  }
}
