package dev.orrery.durable;

import dev.orrery.Handle;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Hint;
import dev.orrery.internal.message.Target;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Has a service look for work, with one message on its way however often it rings. Thread-safe. */
final class Alarm {
  private final Target<?> service;
  private final Hint message;

  /** It stays true once the service has stopped. */
  private final AtomicBoolean ringing = new AtomicBoolean();

  private final AtomicLong pollsUnheard = new AtomicLong();

  Alarm(Handle<?> service, Hint message) {
    this.service = Target.of(service);
    this.message = message;
  }

  void ring() {
    if (ringing.compareAndSet(false, true)) {
      service.deliver(new Envelope(message));
    }
  }

  /**
   * As {@link #ring}, once per poll. A full mailbox may have refused the message, so it is repeated
   * each time the wait has doubled.
   */
  void poll() {
    long unheard = pollsUnheard.incrementAndGet();
    if (unheard > 1 && Long.bitCount(unheard) == 1) {
      ringing.set(false);
    }
    ring();
  }

  /** Before the service looks, so that work which it misses rings again. */
  void reset() {
    pollsUnheard.set(0);
    ringing.set(false);
  }
}
