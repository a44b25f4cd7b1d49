package dev.orrery.durable;

/**
 * A service of a {@linkplain DurableType#value plain-state type}: what it persists is its new
 * state.
 *
 * @param <M> the protocol
 * @param <S> the state
 */
public interface ValueService<M, S> extends DurableService<M, S, S> {
  @Override
  default S apply(S state, S next) {
    return next;
  }
}
