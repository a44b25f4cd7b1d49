package dev.orrery.internal.service;

import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Mailbox;

/**
 * A reader that keeps up with a writer on another core takes a few messages at a time, and each
 * time takes the mailbox's cache line away from that writer. Both go faster if it hangs back.
 */
final class Batching {
  private static final int SMALL_BATCH = 256;
  private static final long PAUSE_NANOS = 10_000;
  private static final int USEFUL_GROWTH = 16;

  private Batching() {}

  /** Pauses before a small batch, if the worker has nothing else to do and it has helped before. */
  static void letGrow(Mailbox mailbox, Turn turn) {
    if (!turn.hasTimeToSpare()) {
      return;
    }
    int waiting = mailbox.backlog();
    if (waiting < SMALL_BATCH && turn.spinning().isDue()) {
      long end = System.nanoTime() + PAUSE_NANOS;
      while (System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      turn.spinning().note(mailbox.backlog() >= waiting + USEFUL_GROWTH);
    }
  }
}
