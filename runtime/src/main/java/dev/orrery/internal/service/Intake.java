package dev.orrery.internal.service;

import dev.orrery.internal.mailbox.Envelope;
import java.util.function.Consumer;

/** Sees each message of one service on its way into the mailbox, on the sender's thread. */
public interface Intake {
  /** Must give the mailbox this envelope or its letter, or refuse it, and must not block. */
  void take(Envelope envelope, Consumer<Envelope> mailbox);
}
