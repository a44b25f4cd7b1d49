package dev.orrery.internal.dispatch;

/** Something that takes turns on a dispatcher: a service, or a channel's reader. */
public interface Job {
  /** Takes one turn. It does not throw. */
  void run(Turn turn);

  /** A number that changes with each message. For the monitor's thread. */
  int progress();

  /** The type of the message in hand. For the monitor's thread. */
  String doing();

  /** Its name, for people. */
  String label();

  /** Asked when one of its tasks wakes from a wait; it may wait on. If false, the task unwinds. */
  default boolean mayResume(Turn turn) {
    return true;
  }

  /** The monitor found this job running, and charges it this much time. */
  default void charge(int millis) {}

  /** The monitor has just found this job stuck. */
  default void foundStuck() {}
}
