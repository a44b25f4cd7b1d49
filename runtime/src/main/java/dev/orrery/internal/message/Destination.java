package dev.orrery.internal.message;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;

/** What a name, shard or group resolves to. For any thread. */
public interface Destination extends Forwarder {
  /**
   * Does the part of forwarding that may run user code, so that the rest can be done under a lock
   * that a link's thread needs. The result is for this envelope alone, and may be dropped unused.
   */
  default Forwarder prepare(Envelope envelope, Class<?> protocol) {
    return this;
  }

  /**
   * Calls the watcher once, when this has stopped or become unreachable: on any thread, perhaps
   * before this returns. A watcher must not block or run user code.
   */
  Registration watch(Consumer<Reason> watcher);
}
