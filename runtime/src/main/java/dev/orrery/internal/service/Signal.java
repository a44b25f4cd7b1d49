package dev.orrery.internal.service;

import dev.orrery.internal.mailbox.Envelope;
import org.jspecify.annotations.Nullable;

/** News for a service that becomes a message only in its turn, and ignores the capacity. */
abstract class Signal extends Envelope {
  /** The subject says what this is about, for the monitor. */
  Signal(Object subject) {
    super(subject);
  }

  /** The message, or null if there is none any more. It may run user code. */
  abstract @Nullable Object open() throws Throwable;

  /** Whether its message ends the service's idleness. */
  boolean isActivity() {
    return true;
  }

  /** The service stopped first. Its own timers and watches just end with it. */
  void dropped() {}
}
