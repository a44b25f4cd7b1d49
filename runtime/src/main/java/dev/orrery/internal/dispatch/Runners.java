package dev.orrery.internal.dispatch;

import dev.orrery.Dispatcher;
import dev.orrery.internal.spec.Place;
import io.vertx.core.internal.ContextInternal;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Finds the runner behind each dispatcher. For any thread. */
public final class Runners {
  private final Turns turns;
  private final Runner workers;
  private final Runner sequential;
  private final ChannelThreads channelThreads;
  private final Executor virtualThreads;
  private final boolean simulated;

  /** The pool is null on a {@link SimulatedMachine}. */
  public Runners(String namePrefix, Turns turns, @Nullable WorkerPool pool) {
    this.turns = turns;
    Machine machine = turns.activity().machine();
    String taskName = namePrefix + "task";
    virtualThreads = task -> machine.startVirtual(taskName, task);
    channelThreads = new ChannelThreads(namePrefix + "channel-", turns);
    simulated = pool == null;
    if (pool == null) {
      workers = new SimulatedRunner(virtualThreads, turns, Turn.Kind.BRIEF);
      sequential = new SimulatedRunner(virtualThreads, turns, Turn.Kind.TASK);
    } else {
      workers = pool;
      sequential = job -> startTask(() -> turns.run(job, Turn.Kind.TASK));
    }
  }

  /** The dispatcher's runner, which the job must {@linkplain Runner#release release} at its end. */
  public Runner acquire(Dispatcher dispatcher) {
    return switch ((Place) dispatcher) {
      case Place.Shared shared -> shared == Place.Shared.WORKERS ? workers : sequential;
      case Place.ChannelThread thread -> channelThreads.acquire(thread.name());
      case Place.EventLoop loop -> on((ContextInternal) loop.context());
    };
  }

  private Runner on(ContextInternal loop) {
    return simulated
        ? new SimulatedRunner(
            turn -> virtualThreads.execute(() -> loop.dispatch(turn)), turns, Turn.Kind.BRIEF)
        : new EventLoopRunner(loop, turns);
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
