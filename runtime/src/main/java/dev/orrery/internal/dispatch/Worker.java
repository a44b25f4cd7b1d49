package dev.orrery.internal.dispatch;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One worker thread. A job that it wakes goes into its run-next slot and follows at once, with no
 * other thread involved; any that it woke before follow from the queue's end. Two guards keep that
 * fair: after a streak of turns the queue's oldest goes first, and other workers take the slot of
 * one that stays in a single turn.
 */
final class Worker extends Thread {
  private static final int STREAK = 64;
  private static final long STRANDED_NANOS = 20_000;
  private static final long WATCH_NANOS = 1_000_000;
  private static final int QUIET_WATCHES = 20;

  /** A worker that never runs dry looks for stranded jobs once in this many streaks. */
  private static final int STREAKS_PER_RESCUE = 16;

  final WorkerPool pool;
  final WorkerTurn turn;
  private final Activity activity;
  private final int index;

  /** For each worker, its turn count when last seen to change, and the time. */
  private final int[] seenCount;

  private final long[] seenAt;

  /** Cleared by whoever takes this worker off the pool's list of parked ones. */
  volatile boolean parked;

  Worker(WorkerPool pool, int index, int maxWorkers, String name, Activity activity) {
    super(name);
    this.pool = pool;
    this.index = index;
    this.activity = activity;
    turn = new WorkerTurn(activity);
    seenCount = new int[maxWorkers];
    seenAt = new long[maxWorkers];
  }

  @Override
  public void run() {
    turn.thread = this;
    for (int streaks = 1; !pool.isClosed(); streaks++) {
      Job job = streaks % STREAKS_PER_RESCUE == 0 ? stranded(System.nanoTime()) : null;
      if (job == null) {
        job = turn.queue.poll();
      } else if (turn.queue.size() > 0) {
        // A requeued job woke nobody, as this worker was about to take it.
        pool.wakeOne();
      }
      if (job == null) {
        job = turn.takeNext();
      } else {
        demoteNext();
      }
      if (job == null) {
        turn.job = null;
        job = search();
      }
      runStreak(job);
    }
  }

  private void runStreak(@Nullable Job first) {
    Job job = first;
    turn.beginSlice();
    turn.displaced = 0;
    for (int turns = 1; job != null; turns++) {
      turn.job = job;
      turn.count++;
      try {
        job.run(turn);
      } catch (Throwable e) {
        // The job may never get another turn. The worker stays, to help the node stop.
        pool.health.fail(e);
      }
      activity.end();
      job = turns < STREAK && !turn.isSliceOver() ? turn.takeWoken() : null;
    }
  }

  private void demoteNext() {
    Job waiting = turn.takeNext();
    if (waiting != null) {
      pool.enqueue(turn, waiting);
    }
  }

  /** Spins for a while, parks, and so on, until there is a job or the pool is closed. */
  private @Nullable Job search() {
    pool.beginSearch();
    while (!pool.isClosed()) {
      Job job = spin();
      if (job != null) {
        pool.endSearch();
        return job;
      }
      park();
    }
    return null;
  }

  @SuppressWarnings("ThreadPriorityCheck") // The thread that has work for us may need this core.
  private @Nullable Job spin() {
    long start = System.nanoTime();
    for (long now = start; ; now = System.nanoTime()) {
      Job job = queued();
      if (job == null) {
        job = stranded(now);
      }
      if (job != null || now - start >= pool.spinNanos || pool.hasSpareSearchers()) {
        return job;
      }
      if (now - start < pool.spinNanos / 10) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }

  private @Nullable Job queued() {
    Worker[] workers = pool.workers();
    for (int i = 0; i < workers.length; i++) {
      Job job = workers[(index + i) % workers.length].turn.queue.poll();
      if (job != null) {
        return job;
      }
    }
    return null;
  }

  /** Takes a job from a worker that has stayed in one turn since this one last looked. */
  private @Nullable Job stranded(long now) {
    for (Worker other : pool.workers()) {
      if (isStalled(other, now)) {
        Job job = other.turn.takeNext();
        job = job == null ? other.turn.queue.poll() : job;
        if (job != null) {
          return job;
        }
      }
    }
    return null;
  }

  private boolean isStalled(Worker other, long now) {
    if (other == this || now - seenAt[other.index] < STRANDED_NANOS) {
      return false;
    }
    int count = other.turn.observeCount();
    boolean stalled = count == seenCount[other.index];
    if (!stalled) {
      seenCount[other.index] = count;
      seenAt[other.index] = now;
    }
    return stalled;
  }

  /** Filling a slot wakes nobody, so while any worker is busy one parked worker keeps watch. */
  private void park() {
    pool.beginPark(this);
    int quiet = 0;
    while (parked && !pool.isClosed()) {
      // With the flag set, parking would return at once for ever.
      Thread.interrupted();
      if (quiet < QUIET_WATCHES && pool.claimWatch(this)) {
        LockSupport.parkNanos(pool, WATCH_NANOS);
        quiet = pool.isAllParked() ? quiet + 1 : 0;
        if (seesStrandedSlot()) {
          pool.unpark(this);
        }
      } else if (pool.leaveWatch(this) && !pool.isAllParked()) {
        quiet = 0;
      } else {
        LockSupport.park(pool);
      }
    }
    pool.leaveWatch(this);
  }

  private boolean seesStrandedSlot() {
    long now = System.nanoTime();
    for (Worker other : pool.workers()) {
      if (isStalled(other, now) && other.turn.hasNext()) {
        return true;
      }
    }
    return false;
  }
}
