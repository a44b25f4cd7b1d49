package dev.orrery.internal.mailbox;

/** A mailbox's head: an envelope while there is a reader at work, a bare mark while it is idle. */
class Mark {
  /** How many envelopes the mailbox had been given up to here. It wraps, so compare differences. */
  int number;

  Mark(int number) {
    this.number = number;
  }
}
