package dev.orrery.durable;

import java.time.Duration;

/**
 * What one {@link DurableContext#commit} stores. Only for the function that receives it: after that
 * has returned, these methods throw {@link IllegalStateException}.
 *
 * @param <E> the events
 */
public interface Changes<E> {
  /** Adds an event. */
  Changes<E> event(E event);

  /**
   * As {@link #remind(String, Duration, Duration)}, with {@code orrery.durable.reminders.repeat}.
   */
  Changes<E> remind(String name, Duration delay);

  /**
   * Sets a reminder, replacing this service's earlier one of that name. It comes after the delay
   * and then once per period <em>until it is cancelled</em>, through any crash or passivation. One
   * that is already on its way may still come after that.
   *
   * @throws IllegalArgumentException unless the name has 1 to 1,024 bytes of UTF-8, the period is
   *     positive, and both times are within 1,000 years
   * @throws IllegalStateException unless {@link Journal#deliverReminders} was called for this type
   */
  Changes<E> remind(String name, Duration delay, Duration period);

  /**
   * Ends the reminder of that name, if there is one.
   *
   * @throws IllegalArgumentException unless the name has 1 to 1,024 bytes of UTF-8
   */
  Changes<E> cancelReminder(String name);

  /**
   * Adds a durable message. It takes effect exactly once at that entity, after this service's
   * earlier ones to it, and waits for as long as no node hosts the type.
   *
   * @throws IllegalArgumentException if the id is not one that can be stored, or the message cannot
   *     be, as when it holds a {@code Reply} or a {@code Handle}
   */
  default <M> Changes<E> tell(DurableType<M, ?, ?> type, String id, M message) {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement tell");
  }

  /**
   * Makes this commit an {@linkplain DurableContext#erase erasure}. It may also {@link #tell}, but
   * can have no event or reminder.
   */
  default Changes<E> erase() {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement erase");
  }
}
