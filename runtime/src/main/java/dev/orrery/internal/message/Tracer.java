package dev.orrery.internal.message;

import org.jspecify.annotations.Nullable;

/** Carries a trace from a sender to the handler, as text. The runtime needs no tracing library. */
public interface Tracer {
  /** The calling thread's trace, or null if it is in none. */
  @Nullable String capture();

  /** Continues a trace on this thread, while the recipient handles the message. */
  Scope enter(String trace, Target<?> recipient, Object message);

  /** The handling of one message. */
  interface Scope {
    void exit(@Nullable Throwable failure);
  }
}
