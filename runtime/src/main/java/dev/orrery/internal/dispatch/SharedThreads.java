package dev.orrery.internal.dispatch;

import dev.orrery.internal.limit.Health;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets tasks that come in a bunch share virtual threads, without one ever waiting for another.
 * While any task waits, a thread has been started that has not yet taken one; so a task may block,
 * and that thread goes on with the rest. For any thread. A task must not throw.
 */
final class SharedThreads implements Executor {
  /** Then the thread ends, since the JDK's scheduler takes no carrier away from a busy one. */
  private static final int TASKS_PER_THREAD = 32;

  private final Executor threads;
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean hasSpare = new AtomicBoolean();
  private final Runnable work = this::work;

  SharedThreads(Executor threads) {
    this.threads = threads;
  }

  /** With a full heap it waits, since nothing else would run the task. */
  @Override
  public void execute(Runnable task) {
    while (true) {
      try {
        waiting.add(task);
        break;
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      }
    }
    keepSpare();
  }

  private void work() {
    hasSpare.set(false);
    Runnable task;
    for (int i = 0; i < TASKS_PER_THREAD && (task = waiting.poll()) != null; i++) {
      keepSpare();
      task.run();
    }
  }

  private void keepSpare() {
    if (!hasSpare.get() && !waiting.isEmpty() && hasSpare.compareAndSet(false, true)) {
      try {
        threads.execute(work);
      } catch (Throwable e) {
        // The caller's stack may have overflowed. The next task then brings a thread for both.
        hasSpare.set(false);
        throw e;
      }
    }
  }
}
