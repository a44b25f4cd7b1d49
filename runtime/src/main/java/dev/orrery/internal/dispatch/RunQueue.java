package dev.orrery.internal.dispatch;

import dev.orrery.internal.lock.SpinLock;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The jobs that wait for one worker. Any thread may add, and any worker may take. */
final class RunQueue extends SpinLock {
  private final ArrayDeque<Job> jobs = new ArrayDeque<>();

  /** Volatile so that adding here and looking for a parked worker cannot pass each other. */
  private volatile int size;

  int size() {
    return size;
  }

  void add(Job job) {
    lock();
    try {
      jobs.addLast(job);
      size = jobs.size();
    } finally {
      unlock();
    }
  }

  @Nullable Job poll() {
    return take(true);
  }

  @Nullable Job pollNewest() {
    return take(false);
  }

  private @Nullable Job take(boolean oldest) {
    if (size == 0) {
      return null;
    }
    lock();
    Job job = oldest ? jobs.pollFirst() : jobs.pollLast();
    size = jobs.size();
    unlock();
    return job;
  }
}
