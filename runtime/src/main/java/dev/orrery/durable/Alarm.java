package dev.orrery.durable;

import dev.orrery.Handle;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.message.Target;
import java.util.concurrent.atomic.AtomicBoolean;

/** Has a service look for work, with at most one message on its way. Thread-safe. */
final class Alarm {
  private final Target<?> service;
  private final Hint message;

  /** It stays true once the service has stopped. */
  private final AtomicBoolean ringing = new AtomicBoolean();

  Alarm(Handle<?> service, Hint message) {
    this.service = Target.of(service);
    this.message = message;
  }

  void ring() {
    if (ringing.compareAndSet(false, true)) {
      service.deliver(new Envelope(message));
    }
  }

  /** Before the service looks, so that work which it misses rings again. */
  void reset() {
    ringing.set(false);
  }
}
