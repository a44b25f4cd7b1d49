package dev.orrery.cluster.internal.admin;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Runs a bounded number of requests. They get platform threads, since a virtual one would wait
 * behind the very handlers that an operator wants to look at. The threads end when idle.
 */
final class RequestThreads {
  private static final int IDLE_SECONDS = 5;

  private final Executor pool;
  private final Semaphore places;
  private final int limit;

  /** Past the number of threads requests wait, and past the limit they are refused. */
  RequestThreads(String name, int threads, int limit) {
    ThreadPoolExecutor made =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    made.allowCoreThreadTimeOut(true);
    this.pool = made;
    this.places = new Semaphore(limit);
    this.limit = limit;
  }

  /**
   * @throws Refusal if too many have not ended
   */
  <T> CompletableFuture<T> run(Supplier<T> work) {
    if (!places.tryAcquire()) {
      throw new Refusal(429, "The node is answering " + limit + " requests already");
    }
    try {
      return CompletableFuture.supplyAsync(work, pool).whenComplete((done, e) -> places.release());
    } catch (Throwable noThread) {
      places.release();
      throw noThread;
    }
  }
}
