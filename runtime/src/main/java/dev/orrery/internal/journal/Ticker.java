package dev.orrery.internal.journal;

import dev.orrery.Registration;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.limit.LogLimit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The journal's own time, which is real even where a test moves a node's by hand. It cuts overdue
 * connections, and has those who wait for work look for it once per poll. Thread-safe.
 */
final class Ticker implements AutoCloseable {
  private final Machine machine;
  private final long pollNanos;
  private final List<Connections> pools;
  private final List<Runnable> polls = new CopyOnWriteArrayList<>();
  private long polledAtNanos;
  private volatile @Nullable Thread thread;
  private volatile boolean closed;

  Ticker(Machine machine, Duration poll, List<Connections> pools, LogLimit logLimit) {
    this.machine = machine;
    this.pollNanos = poll.toNanos();
    this.pools = pools;
    this.polledAtNanos = machine.nanoTime();
    JournalThread.start(machine, "orrery-journal-ticker", logLimit, this::tick);
  }

  Registration onPoll(Runnable task) {
    polls.add(task);
    return () -> polls.remove(task);
  }

  private boolean tick() {
    thread = Thread.currentThread();
    if (closed) {
      return false;
    }
    if (machine.nanoTime() - polledAtNanos >= pollNanos) {
      polledAtNanos = machine.nanoTime();
      polls.forEach(Runnable::run);
    }
    long rest = polledAtNanos + pollNanos - machine.nanoTime();
    for (Connections pool : pools) {
      rest = Math.min(rest, pool.abortOverdue());
    }
    machine.park("the journal's next poll", Math.max(1, rest));
    return true;
  }

  @Override
  public void close() {
    closed = true;
    Thread running = thread;
    if (running != null) {
      machine.unpark(running);
    }
  }
}
