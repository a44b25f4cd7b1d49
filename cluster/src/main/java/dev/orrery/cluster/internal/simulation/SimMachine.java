package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.dispatch.ProcessEnded;
import dev.orrery.internal.dispatch.SimulatedMachine;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** The threads and clocks of one simulated process, which can be frozen or ended at any moment. */
public final class SimMachine implements SimulatedMachine {
  /** A task starts this late at most; one in {@link #PREEMPTED_ONE_IN} much later. */
  private static final long USUAL_DELAY_NANOS = 50_000;

  private static final long PREEMPTED_DELAY_NANOS = 2_000_000;
  private static final int PREEMPTED_ONE_IN = 16;

  private final Simulation simulation;
  private final Timeline time;
  private final Scheduler scheduler;
  private final String name;
  private final double rate;
  private final List<Runnable> overdue = new ArrayList<>();
  private final Set<Runnable> stages = new LinkedHashSet<>();
  private final long offsetNanos;
  private long suspendedNanos;
  private long suspendedUntilNanos;
  private long frozenUntilNanos;
  private boolean ended;
  private boolean answeringTest;

  /** Its {@link #nanoTime} begins anywhere, and runs at this rate. */
  SimMachine(Simulation simulation, String name, double rate) {
    this.simulation = simulation;
    this.time = simulation.time();
    this.scheduler = simulation.scheduler();
    this.name = name;
    this.rate = rate;
    offsetNanos = time.random().nextLong();
  }

  @Override
  public long nanoTime() {
    long awakeNanos = Math.max(time.nowNanos(), suspendedUntilNanos) - suspendedNanos;
    return offsetNanos + (long) (awakeNanos * rate);
  }

  @Override
  public Clock clock() {
    return simulation.clock();
  }

  @Override
  public RandomGenerator random() {
    return time.random();
  }

  /**
   * The test may be waiting for a stage whose call has ended, so those that are about to complete
   * still do when the process ends. Nothing that they send gets out.
   */
  @Override
  public void startVirtual(String thread, Runnable task) {
    if (!thread.endsWith("-stage")) {
      schedule(task, 0);
    } else if (scheduler.mayAct() && (!ended || answeringTest)) {
      stages.add(task);
      schedule(() -> completeStage(task), 0);
    }
  }

  private void completeStage(Runnable task) {
    stages.remove(task);
    task.run();
  }

  /** Lets an action on an ended process complete the stages of the test's calls. */
  void answerTest(Runnable action) {
    answeringTest = true;
    action.run();
    answeringTest = false;
    stages.forEach(task -> time.at(time.nowNanos(), task));
    stages.clear();
  }

  @Override
  public void startPlatform(String thread, boolean daemon, Runnable task) {
    schedule(task, 0);
  }

  @Override
  public void schedule(Runnable task, long delayNanos) {
    if (scheduler.mayAct() && !ended) {
      long atNanos = time.in((long) Math.ceil(delayNanos / rate)) + lateness();
      time.at(atNanos, () -> runUnlessHeld(task));
    }
  }

  /** The caller is parked as a thread of its own process, whichever machine it asks. */
  @Override
  public void park(Object reason, long nanos) {
    if (scheduler.isClosed() && scheduler.isInTask()) {
      throw new ProcessEnded();
    }
    if (!scheduler.mayAct()) {
      throw new IllegalStateException(
          "Only the test's thread and the services of an open test cluster can wait for it");
    }
    Sleeper sleeper = scheduler.sleeper();
    if (!sleeper.permit && !Thread.currentThread().isInterrupted()) {
      if (scheduler.isInTask()) {
        SimMachine own = scheduler.current;
        (own != null ? own : this).block(sleeper, reason, nanos);
      } else if (nanos == FOREVER) {
        simulation.awaitUntil(reason, () -> sleeper.permit);
      } else {
        simulation.run(() -> sleeper.permit, time.in((long) Math.ceil(nanos / rate)));
      }
    }
    sleeper.permit = false;
  }

  @Override
  public void unpark(Thread thread) {
    if (scheduler.mayAct()) {
      Sleeper sleeper = scheduler.sleeper(thread);
      SimMachine own = sleeper.parkedIn;
      if (own != null && !sleeper.permit) {
        own.wake(sleeper, 0);
      }
      sleeper.permit = true;
    }
  }

  /** Blocks the calling task for this long. */
  void sleep(Object reason, long nanos) {
    await(new CompletableFuture<>(), reason, nanos);
  }

  /** Stops every thread for a time, while the clocks run on. */
  public void freeze(Duration length) {
    frozenUntilNanos = Math.max(frozenUntilNanos, time.in(length));
    time.at(frozenUntilNanos, this::catchUp);
  }

  /** As {@link #freeze}, but {@link #nanoTime} stands still too, as on a suspended machine. */
  public void suspend(Duration length) {
    long fromNanos = Math.max(time.nowNanos(), suspendedUntilNanos);
    suspendedUntilNanos = Math.max(fromNanos, time.in(length));
    suspendedNanos += suspendedUntilNanos - fromNanos;
    freeze(length);
  }

  void thaw() {
    suspendedNanos -= Math.max(0, suspendedUntilNanos - time.nowNanos());
    suspendedUntilNanos = 0;
    frozenUntilNanos = 0;
    catchUp();
  }

  public boolean isFrozen() {
    return time.nowNanos() < frozenUntilNanos;
  }

  /** No task of this process runs again. */
  void end() {
    ended = true;
    overdue.clear();
  }

  boolean hasEnded() {
    return ended;
  }

  @Override
  public String toString() {
    return name;
  }

  private void block(Sleeper sleeper, Object reason, long nanos) {
    sleeper.begin(this, reason);
    if (nanos != FOREVER) {
      wake(sleeper, nanos);
    }
    scheduler.block();
    sleeper.end();
    if (scheduler.isClosed()) {
      throw new ProcessEnded();
    }
  }

  private void wake(Sleeper sleeper, long delayNanos) {
    long park = sleeper.parks;
    if (!ended) {
      schedule(
          () -> {
            if (sleeper.parks == park) {
              scheduler.resume(sleeper.thread);
            }
          },
          delayNanos);
    }
  }

  private void runUnlessHeld(Runnable task) {
    if (ended) {
      return;
    }
    if (isFrozen()) {
      overdue.add(task);
    } else {
      scheduler.current = this;
      task.run();
    }
  }

  private void catchUp() {
    if (!isFrozen()) {
      overdue.forEach(task -> schedule(task, 0));
      overdue.clear();
    }
  }

  private long lateness() {
    RandomGenerator random = time.random();
    boolean preempted = random.nextInt(PREEMPTED_ONE_IN) == 0;
    return 1 + random.nextLong(preempted ? PREEMPTED_DELAY_NANOS : USUAL_DELAY_NANOS);
  }
}
