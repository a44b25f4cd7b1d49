package dev.orrery.internal.journal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;

/** Real threads and the real clock. A thread that an {@link Error} ends is replaced. */
final class SystemEnvironment implements Environment {
  /** Each task holds a connection or is about to, so the connections bound the threads. */
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("orrery-journal").daemon().factory());

  private final ScheduledThreadPoolExecutor timers =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("orrery-journal-timer").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  SystemEnvironment() {
    timers.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public long randomId() {
    return ThreadLocalRandom.current().nextLong();
  }

  @Override
  public void execute(Runnable task) {
    threads.execute(task);
  }

  @Override
  public Future<?> after(Duration delay, Runnable task) {
    return timers.schedule(task, delay.toNanos(), NANOSECONDS);
  }

  @Override
  public boolean await(CompletableFuture<?> done, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          done.get(deadline - System.nanoTime(), NANOSECONDS);
          return true;
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException | CancellationException | TimeoutException e) {
          return done.isDone();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() {
    timers.shutdownNow();
    threads.shutdown();
  }
}
