package dev.orrery.internal.message;

import dev.orrery.internal.mailbox.Envelope;

/** The next step of an envelope's way. */
public interface Forwarder {
  /** Takes an envelope that was sent through a handle of that protocol, which may not be ours. */
  void forward(Envelope envelope, Class<?> protocol);
}
