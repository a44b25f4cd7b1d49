package dev.orrery.internal.dispatch;

import dev.orrery.Dispatcher;
import dev.orrery.internal.spec.Place;
import io.vertx.core.internal.ContextInternal;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/** Finds the runner behind each dispatcher. For any thread. */
public final class Runners {
  private final Turns turns;
  private final Runner workers;
  private final Runner sequential;
  private final ChannelThreads channelThreads;
  private final Executor virtualThreads;

  public Runners(String namePrefix, Turns turns, Runner workers) {
    this.turns = turns;
    this.workers = workers;
    channelThreads = new ChannelThreads(namePrefix + "channel-", turns);
    virtualThreads = virtualThreads(namePrefix + "task");
    sequential = on(virtualThreads, turns, Turn.Kind.TASK);
  }

  /** Starts a virtual thread of that name for each task. */
  public static Executor virtualThreads(String name) {
    ThreadFactory factory =
        Thread.ofVirtual().name(name).inheritInheritableThreadLocals(false).factory();
    return task -> factory.newThread(task).start();
  }

  /** A runner that leaves each turn to an executor. */
  public static Runner on(Executor executor, Turns turns, Turn.Kind kind) {
    return job -> {
      turns.activity().begin();
      executor.execute(() -> turns.run(job, kind));
    };
  }

  /** The dispatcher's runner, which the job must {@linkplain Runner#release release} at its end. */
  public Runner acquire(Dispatcher dispatcher) {
    return switch ((Place) dispatcher) {
      case Place.Shared shared -> shared == Place.Shared.WORKERS ? workers : sequential;
      case Place.ChannelThread thread -> channelThreads.acquire(thread.name());
      case Place.EventLoop loop -> new EventLoopRunner((ContextInternal) loop.context(), turns);
    };
  }

  /** Starts a virtual thread that counts as activity until {@link Turns#run} has ended on it. */
  public void startTask(Runnable task) {
    turns.activity().begin();
    virtualThreads.execute(task);
  }

  public List<Thread> channelThreads() {
    return channelThreads.threads();
  }
}
