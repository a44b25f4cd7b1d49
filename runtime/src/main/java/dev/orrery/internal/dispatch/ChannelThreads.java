package dev.orrery.internal.dispatch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** Platform threads by name: each starts with its first job, and ends after its last. */
final class ChannelThreads {
  private final Map<String, ChannelThread> byName = new HashMap<>();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final String namePrefix;
  private final Turns turns;

  ChannelThreads(String namePrefix, Turns turns) {
    this.namePrefix = namePrefix;
    this.turns = turns;
  }

  synchronized Runner acquire(String name) {
    ChannelThread runner = byName.computeIfAbsent(name, ChannelThread::new);
    if (runner.users++ == 0) {
      threads.removeIf(thread -> !thread.isAlive());
      threads.add(Thread.ofPlatform().daemon().name(namePrefix + name).start(runner::serve));
    }
    return runner;
  }

  List<Thread> threads() {
    return List.copyOf(threads);
  }

  private final class ChannelThread implements Runner {
    /** Holds each job at most once, so the jobs bound it. */
    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();

    private final String name;
    private int users;
    private boolean ended;

    ChannelThread(String name) {
      this.name = name;
    }

    @Override
    public void schedule(Job job) {
      turns.activity().begin();
      queue.add(() -> turns.run(job, Turn.Kind.THREAD));
    }

    @Override
    public void release() {
      synchronized (ChannelThreads.this) {
        if (--users == 0) {
          byName.remove(name);
          queue.add(() -> ended = true);
        }
      }
    }

    private void serve() {
      while (!ended) {
        try {
          queue.take().run();
        } catch (InterruptedException e) {
          // It was meant for a handler. The thread's other jobs still need it.
        }
      }
    }
  }
}
