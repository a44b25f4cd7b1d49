package dev.orrery.cluster.internal.simulation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/** The thread of one process's links. It runs its tasks in order, and can stall on its own. */
final class LinkThread implements Executor {
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final SimMachine machine;
  private final Scheduler scheduler;
  private final Timeline time;
  private final Runnable drain = this::drain;
  private long stalledUntilNanos;
  private boolean scheduled;

  LinkThread(SimMachine machine, Scheduler scheduler, Timeline time) {
    this.machine = machine;
    this.scheduler = scheduler;
    this.time = time;
  }

  @Override
  public void execute(Runnable task) {
    if (scheduler.mayAct() && !machine.hasEnded()) {
      tasks.add(task);
      schedule();
    }
  }

  /** Replaces any earlier stall. */
  void stall(Duration length) {
    stalledUntilNanos = time.in(length);
    time.at(stalledUntilNanos, this::schedule);
  }

  boolean isStalled() {
    return time.nowNanos() < stalledUntilNanos;
  }

  private void schedule() {
    if (!scheduled && !tasks.isEmpty() && !isStalled()) {
      scheduled = true;
      machine.schedule(drain, 0);
    }
  }

  private void drain() {
    for (int due = tasks.size(); due > 0 && !isStalled() && !machine.hasEnded(); due--) {
      tasks.remove().run();
    }
    scheduled = false;
    schedule();
  }
}
