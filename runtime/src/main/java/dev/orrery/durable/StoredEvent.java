package dev.orrery.durable;

import java.time.Instant;

/**
 * An event as {@link Journal#read} gives it. Immutable.
 *
 * @param <E> the events
 */
public interface StoredEvent<E> {
  /** Its place in the whole journal. Offsets rise in the order of commits, with gaps. */
  long offset();

  /** The id of the service that stored it. */
  String id();

  /** Its number among that service's events, from 1 with no gaps. */
  long sequence();

  /** When it was stored, by the clock of that service's node, to the millisecond. */
  Instant time();

  /** The event, upcast if it was stored in an older form. */
  E event();
}
