package dev.orrery.internal.dispatch;

import java.time.Clock;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** The JVM's own threads, clocks and random numbers. */
final class RealMachine implements Machine {
  static final Machine INSTANCE = new RealMachine();

  private final RandomGenerator random = () -> ThreadLocalRandom.current().nextLong();

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Clock clock() {
    return Clock.systemUTC();
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public void startVirtual(String name, Runnable task) {
    Thread.ofVirtual().name(name).inheritInheritableThreadLocals(false).start(task);
  }

  @Override
  public void startPlatform(String name, boolean daemon, Runnable task) {
    Thread.ofPlatform().name(name).daemon(daemon).start(task);
  }

  @Override
  public void park(Object reason, long nanos) {
    if (nanos == FOREVER) {
      LockSupport.park(reason);
    } else {
      LockSupport.parkNanos(reason, nanos);
    }
  }

  @Override
  public void unpark(Thread thread) {
    LockSupport.unpark(thread);
  }
}
