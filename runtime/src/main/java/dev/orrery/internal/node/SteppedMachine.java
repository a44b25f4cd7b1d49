package dev.orrery.internal.node;

import dev.orrery.internal.dispatch.SimulatedMachine;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** For a test that runs each task and fires the timers itself, on one thread that never waits. */
record SteppedMachine(LongSupplier nanoClock, Executor executor, RandomGenerator random)
    implements SimulatedMachine {
  @Override
  public long nanoTime() {
    return nanoClock.getAsLong();
  }

  @Override
  public Clock clock() {
    return ((InstantSource) () -> Instant.EPOCH.plusNanos(nanoTime())).withZone(ZoneOffset.UTC);
  }

  @Override
  public void startVirtual(String name, Runnable task) {
    executor.execute(task);
  }

  @Override
  public void startPlatform(String name, boolean daemon, Runnable task) {
    executor.execute(task);
  }

  @Override
  public void schedule(Runnable task, long delayNanos) {}

  @Override
  public void park(Object reason, long nanos) {
    throw new IllegalStateException("A node without threads cannot wait for " + reason);
  }

  @Override
  public void unpark(Thread thread) {}
}
