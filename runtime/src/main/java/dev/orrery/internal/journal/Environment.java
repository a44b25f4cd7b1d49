package dev.orrery.internal.journal;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Where a journal gets its threads, its time and its random numbers, and the only place where it
 * waits. A simulation replaces it to run one task at a time. Thread-safe.
 */
public interface Environment extends AutoCloseable {
  /** What one use of a connection is for. */
  enum Access {
    READ,
    WRITE
  }

  /** One use of a connection, with whole transactions. It waits for nothing but the database. */
  interface Exchange<T> {
    T run() throws SQLException;
  }

  /** Real threads and the real clock. */
  static Environment system() {
    return new SystemEnvironment();
  }

  /** As {@link System#nanoTime}. */
  long nanoTime();

  /** A number that no other process is likely to draw. */
  long randomId();

  /** Runs the task on another thread, where it may block. */
  void execute(Runnable task);

  /** Runs the task, which does not block, after the delay, unless the result is cancelled. */
  Future<?> after(Duration delay, Runnable task);

  /**
   * Blocks until the future is done, through any interrupt, and returns false if the limit passed
   * first. A service that waits here keeps its turn.
   */
  boolean await(CompletableFuture<?> done, Duration limit);

  /**
   * Every use of the database passes here, holding no lock. So a simulation can wait before or
   * after it, throw in its place, or throw after it to lose the answer.
   */
  default <T> T exchange(Access access, Exchange<T> exchange) throws SQLException {
    return exchange.run();
  }

  /** Drops the timers, and lets the threads end. */
  @Override
  void close();
}
