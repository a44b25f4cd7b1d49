package dev.orrery.internal.dispatch;

import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/**
 * The threads, time and chance of one process: the real ones, or those of a simulation. Code that
 * takes all three from here, and blocks in no other way, replays from a seed. It may use locks, but
 * must not wait while it holds one. For any thread.
 */
public interface Machine {
  /** A wait with no limit. */
  long FOREVER = Long.MAX_VALUE;

  static Machine real() {
    return RealMachine.INSTANCE;
  }

  /** As {@link System#nanoTime}. */
  long nanoTime();

  /** The wall clock, in UTC. */
  Clock clock();

  /** For ids and back-offs, not for secrets. */
  RandomGenerator random();

  /** Runs the task on a virtual thread of that name. */
  void startVirtual(String name, Runnable task);

  /** Runs the task on a platform thread of that name. */
  void startPlatform(String name, boolean daemon, Runnable task);

  /**
   * As {@link java.util.concurrent.locks.LockSupport#parkNanos(Object, long)}, so it may return
   * early.
   *
   * @param reason prints as what the thread waits for, such as "the journal's answer"
   */
  void park(Object reason, long nanos);

  /** Ends the thread's present or next {@link #park}. */
  void unpark(Thread thread);

  /**
   * Waits for the future, and says whether it ended in time. An interrupt does not end the wait,
   * and stays set.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Unparking does not throw.
  default boolean await(CompletableFuture<?> done, Object reason, long nanos) {
    if (done.isDone()) {
      return true;
    }
    Thread thread = Thread.currentThread();
    done.whenComplete((value, failure) -> unpark(thread));
    long start = nanoTime();
    boolean interrupted = false;
    for (long left = nanos; left > 0 && !done.isDone(); ) {
      park(reason, left);
      interrupted |= Thread.interrupted();
      left = nanos == FOREVER ? FOREVER : nanos - (nanoTime() - start);
    }
    if (interrupted) {
      thread.interrupt();
    }
    return done.isDone();
  }
}
