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
}
