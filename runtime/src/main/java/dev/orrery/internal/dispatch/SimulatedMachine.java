package dev.orrery.internal.dispatch;

/**
 * A machine on which one task runs at a time, chosen by a seed. A node on it has no workers, timer
 * thread or monitor: each turn and each timer is a task.
 */
public interface SimulatedMachine extends Machine {
  /** Runs the task once at least this long has passed on {@link #nanoTime}. */
  void schedule(Runnable task, long delayNanos);
}
