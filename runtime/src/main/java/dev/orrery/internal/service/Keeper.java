package dev.orrery.internal.service;

import dev.orrery.internal.mailbox.Envelope;

/** The part of the runtime that looks after a service in the application's stead. */
public interface Keeper {
  /** What logs and the console call the service. For any thread. */
  String name();

  /** The service exists, and has not had its first turn. It runs on the spawning thread. */
  default void spawned(Cell<?> cell) {}

  /** Asked in the service's turn before each message. If false, the service stops. */
  default boolean mayRun() {
    return true;
  }

  /** The mailbox is about to close: what is delivered after this is a dead letter. */
  default void ending() {}

  /**
   * Offered each message left in the mailbox at the end, in order; if false, it is a dead letter.
   */
  default boolean reclaim(Envelope left) {
    return false;
  }

  /** The service has stopped. It runs in the last turn, after the watchers were told. */
  default void ended() {}
}
