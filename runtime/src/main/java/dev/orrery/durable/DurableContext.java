package dev.orrery.durable;

import dev.orrery.ServiceContext;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a durable service can do besides what every service can. Only for the service's own handlers
 * and tasks.
 *
 * @param <M> the protocol
 * @param <E> the events
 * @param <S> the state
 */
public interface DurableContext<M, E, S> extends ServiceContext<M> {
  /** The id that this service's events are stored under. */
  String id();

  /**
   * The state after the last stored event.
   *
   * @throws JournalException after a failed commit, until the service has recovered
   */
  S state();

  /**
   * The number of the last stored event. The first is 1.
   *
   * @throws JournalException after a failed commit, until the service has recovered
   */
  long sequence();

  /** As {@link #commit}, with one event. */
  default S persist(E event) {
    return commit(changes -> changes.event(event));
  }

  /** As {@link #commit}, with these events. */
  default S persistAll(List<? extends E> events) {
    return commit(changes -> events.forEach(changes::event));
  }

  /**
   * Stores events, durable messages and changes to reminders, all or none, and returns the new
   * state once they are committed. No other task of this service runs meanwhile.
   *
   * @throws JournalException if the database fails, or another instance has written to this id. The
   *     service then restarts and recovers, also if the handler catches the exception
   * @throws IllegalArgumentException if an event cannot be encoded, or the events are larger than
   *     {@code orrery.durable.max-size}; nothing is stored
   * @throws IllegalStateException outside the service's own tasks
   */
  S commit(Consumer<Changes<E>> changes);

  /**
   * Removes this id's events, snapshot and reminders, and tells the type's projections so. The
   * state is {@link DurableService#initial} again, and the next event has the number 1. Durable
   * messages that it has sent are still delivered; those that wait for it become dead letters. It
   * is fenced, and fails, as {@link #commit} is and does.
   */
  default void erase() {
    commit(Changes::erase);
  }
}
