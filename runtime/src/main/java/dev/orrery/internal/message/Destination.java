package dev.orrery.internal.message;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;

/** What a name, shard or group resolves to. For any thread. */
public interface Destination {
  /** Takes an envelope that was sent through a handle of that protocol, which may not be ours. */
  void forward(Envelope envelope, Class<?> protocol);

  /**
   * Calls the watcher once, when this has stopped or become unreachable: on any thread, perhaps
   * before this returns. A watcher must not block or run user code.
   */
  Registration watch(Consumer<Reason> watcher);
}
