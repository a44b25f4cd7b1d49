package dev.orrery.internal.dispatch;

/** Gives jobs their turns on one dispatcher's threads. For any thread. */
public interface Runner {
  /** How many messages a turn handles before it yields. */
  int BUDGET = 1024;

  /** Gives a turn to a job that was idle. */
  void schedule(Job job);

  /** Gives another turn, after those that wait, to the job that calls this. */
  default void requeue(Job job) {
    schedule(job);
  }

  default int budget() {
    return BUDGET;
  }

  /** A job that obtained this runner has ended. */
  default void release() {}
}
