package dev.orrery.internal.dispatch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Platform threads by name: each starts with its first job, and ends after its last. */
final class ChannelThreads {
  private final Map<String, ChannelThread> byName = new HashMap<>();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final String namePrefix;
  private final Turns turns;
  private final Machine machine;

  ChannelThreads(String namePrefix, Turns turns) {
    this.namePrefix = namePrefix;
    this.turns = turns;
    machine = turns.activity().machine();
  }

  synchronized Runner acquire(String name) {
    ChannelThread runner = byName.computeIfAbsent(name, ChannelThread::new);
    if (runner.users++ == 0) {
      threads.removeIf(thread -> !thread.isAlive());
      machine.startPlatform(namePrefix + name, true, runner::serve);
    }
    return runner;
  }

  List<Thread> threads() {
    return List.copyOf(threads);
  }

  private final class ChannelThread implements Runner {
    /** Holds each job at most once, so the jobs bound it. */
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();

    private final String name;
    private int users;
    private boolean ended;

    /** The thread, while it may be parked for want of a job. */
    private volatile @Nullable Thread idle;

    ChannelThread(String name) {
      this.name = name;
    }

    @Override
    public void schedule(Job job) {
      turns.activity().begin();
      try {
        add(() -> turns.run(job, Turn.Kind.THREAD));
      } catch (OutOfMemoryError e) {
        turns.health().fail(e);
      }
    }

    @Override
    public void release() {
      synchronized (ChannelThreads.this) {
        if (--users == 0) {
          byName.remove(name);
          add(() -> ended = true);
        }
      }
    }

    private void add(Runnable task) {
      queue.add(task);
      Thread parked = idle;
      if (parked != null) {
        machine.unpark(parked);
      }
    }

    private void serve() {
      threads.add(Thread.currentThread());
      while (!ended) {
        // An interrupt was meant for a handler. The thread's other jobs still need it.
        Thread.interrupted();
        Runnable task = queue.poll();
        if (task != null) {
          task.run();
        } else {
          idle = Thread.currentThread();
          // A task added before the line above has woken nobody.
          if (queue.isEmpty()) {
            machine.park("work", Machine.FOREVER);
          }
          idle = null;
        }
      }
    }
  }
}
