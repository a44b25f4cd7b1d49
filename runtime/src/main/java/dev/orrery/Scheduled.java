package dev.orrery;

/** A service's timer. */
public interface Scheduled {
  /**
   * Ends the timer; harmless if it has ended. Any thread may cancel. Once its own service has, the
   * message is not delivered, even if it is already in the mailbox.
   */
  void cancel();
}
