package dev.orrery.internal.dispatch;

import dev.orrery.internal.limit.Health;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs what may reach user code on virtual threads, away from the timer thread and the links. */
public final class Callbacks {
  final VirtualThreads virtualThreads;

  private final Executor threads;
  private final Activity activity;
  private final Health health;
  private final UserCode userCode;
  private final AtomicInteger delivering = new AtomicInteger();

  public Callbacks(String threadName, Activity activity, Health health, UserCode userCode) {
    virtualThreads = new VirtualThreads(activity.machine(), threadName);
    // With a thread for each, a simulation tries the orders that several cores would bring about.
    boolean simulated = activity.machine() instanceof SimulatedMachine;
    threads = simulated ? virtualThreads : new SharedThreads(virtualThreads);
    this.activity = activity;
    this.health = health;
    this.userCode = userCode;
  }

  /** The task contains what the application throws, as a stage does for its dependents. */
  public void run(Runnable task) {
    activity.begin();
    threads.execute(
        () -> {
          try {
            userCode.enter();
            task.run();
          } catch (Throwable halfDone) {
            health.fail(UserCode.contained(halfDone));
          } finally {
            activity.end();
          }
        });
  }

  /** As {@link #run}, for work that carries or reports messages, which a closing node awaits. */
  public void deliver(Runnable task) {
    delivering.incrementAndGet();
    run(
        () -> {
          try {
            task.run();
          } finally {
            delivering.decrementAndGet();
          }
        });
  }

  public boolean isDelivering() {
    return delivering.get() > 0;
  }
}
