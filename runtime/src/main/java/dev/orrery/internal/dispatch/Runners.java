package dev.orrery.internal.dispatch;

import dev.orrery.Dispatcher;
import dev.orrery.internal.spec.Place;
import io.vertx.core.internal.ContextInternal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the runner behind each dispatcher. For any thread. */
public final class Runners {
  private final Turns turns;
  private final Runner workers;
  private final Runner sequential;
  private final ChannelThreads channelThreads;
  private final VirtualThreads virtualThreads;
  private final VirtualThreads callbackThreads;
  private final boolean simulated;

  /** The pool is null on a {@link SimulatedMachine}. */
  public Runners(String namePrefix, Turns turns, @Nullable WorkerPool pool, Callbacks callbacks) {
    callbackThreads = callbacks.virtualThreads;
    this.turns = turns;
    Machine machine = turns.activity().machine();
    virtualThreads = new VirtualThreads(machine, namePrefix + "task");
    channelThreads = new ChannelThreads(namePrefix + "channel-", turns);
    simulated = pool == null;
    if (pool == null) {
      workers = new SimulatedRunner(virtualThreads, turns, Turn.Kind.BRIEF);
      sequential = new SimulatedRunner(virtualThreads, turns, Turn.Kind.TASK);
    } else {
      workers = pool;
      sequential = this::startTurn;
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

  private void startTurn(Job job) {
    try {
      startTask(() -> turns.run(job, Turn.Kind.TASK));
    } catch (OutOfMemoryError e) {
      turns.health().fail(e);
    }
  }

  /** Starts a virtual thread that counts as activity until {@link Turns#run} has ended on it. */
  public void startTask(Runnable task) {
    turns.activity().begin();
    virtualThreads.execute(task);
  }

  /**
   * For the monitor, every few milliseconds: has each running turn end after its present message.
   *
   * @return false while turns are held back until the next call, which must then not be delayed
   */
  public boolean endSlice() {
    turns.activity().endSlice();
    // Its answer does not count, or the two could take turns at keeping the monitor from its work.
    var unused = callbackThreads.tick();
    return virtualThreads.tick();
  }

  /** The monitor has ended. */
  public void stopSlicing() {
    callbackThreads.release();
    virtualThreads.release();
  }

  public List<Thread> channelThreads() {
    return channelThreads.threads();
  }
}
