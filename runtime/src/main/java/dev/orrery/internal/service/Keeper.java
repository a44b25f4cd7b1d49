package dev.orrery.internal.service;

import dev.orrery.internal.mailbox.Envelope;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The part of the runtime that looks after a service in the application's stead. A service that
 * implements this is its own keeper: it is one of the runtime's, and does not keep its node open.
 */
public interface Keeper {
  /** That of the application's own services. */
  Keeper NONE = () -> null;

  /** What logs and the console call the service. For any thread. */
  @Nullable String name();

  /** The type of entity that the service is, if it is one. For any thread. */
  default @Nullable String entityType() {
    return null;
  }

  /** The lease that the service and its children run under, if any. */
  default @Nullable LeaseGuard lease() {
    return null;
  }

  /** The service exists, and has not had its first turn. It runs on the spawning thread. */
  default void spawned(Cell<?> cell) {}

  /** The service has never started, cannot now, and has no message. */
  default void unwanted() {}

  /**
   * Answers for a service that was asked to {@linkplain Cell#passivate passivate} and now has
   * nothing to do itself. If false it runs on, until it is asked again.
   */
  default boolean passivates(boolean childrenWork) {
    return false;
  }

  /** The service takes no more messages; it says whether it ever got as far as that. */
  default void stopping(boolean ran) {}

  /**
   * Offered, at the end, the messages that are left. If true it keeps the queue; else they are dead
   * letters.
   */
  default boolean reclaim(ArrayDeque<Envelope> left) {
    return false;
  }

  /** Whether the envelope of that number came before {@link #stopping}, and so may be reclaimed. */
  default boolean cameInTime(int number) {
    return false;
  }

  /** The service has stopped. It runs in the last turn, after the watchers were told. */
  default void ended() {}
}
