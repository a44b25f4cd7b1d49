package dev.orrery.cluster.internal.arbiter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.orrery.cluster.internal.settings.ArbiterSettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * The real arbiters. Each call gets a platform thread, so it waits neither behind a call that hangs
 * nor behind services that keep the virtual threads' carriers busy.
 */
public final class StoredArbiter implements Arbiter {
  private static final int MAX_CALLS = 8;

  /** For what a store's own timeouts miss, such as a look-up in DNS or an application's pool. */
  private static final Duration DEADLINE = Store.CONNECT_TIMEOUT.plus(Store.ANSWER_TIMEOUT);

  private final Store store;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_CALLS,
          30,
          SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("orrery-arbiter-", 0).daemon().factory());

  StoredArbiter(Store store) {
    this.store = store;
  }

  /**
   * The arbiter that the settings name. It connects at its first call.
   *
   * @throws IllegalStateException if that is Kubernetes, and this is no pod with a token
   */
  public static Arbiter open(ArbiterSettings settings, String cluster) {
    return new StoredArbiter(
        switch (settings) {
          case ArbiterSettings.Database database -> new TableStore(Connector.to(database), cluster);
          case ArbiterSettings.Kubernetes kubernetes ->
              new LeaseStore(ApiServer.of(System.getenv(), ApiServer.SERVICE_ACCOUNT), cluster);
        });
  }

  /** An arbiter in an application's own PostgreSQL or SQLite. It keeps none of its connections. */
  public static Arbiter on(DataSource source, String cluster) {
    return new StoredArbiter(new TableStore(Connector.to(source), cluster));
  }

  @Override
  public CompletionStage<Entry> read() {
    return call(store::read);
  }

  @Override
  public CompletionStage<Entry> compareAndSet(Entry next) {
    return call(() -> store.compareAndSet(next));
  }

  @Override
  public void close() {
    threads.shutdownNow();
    store.close();
  }

  @Override
  public String toString() {
    return store.toString();
  }

  private CompletionStage<Entry> call(Supplier<Entry> work) {
    CompletableFuture<Entry> result = new CompletableFuture<>();
    try {
      threads.execute(() -> run(work, result));
      CompletableFuture.delayedExecutor(DEADLINE.toMillis(), MILLISECONDS, Runnable::run)
          .execute(() -> fail(result, "did not answer in " + DEADLINE.toSeconds() + " s"));
    } catch (RejectedExecutionException e) {
      fail(result, threads.isShutdown() ? "is closed" : "has not answered " + MAX_CALLS + " calls");
    }
    return result;
  }

  private void run(Supplier<Entry> work, CompletableFuture<Entry> result) {
    try {
      result.complete(work.get());
    } catch (ArbiterException e) {
      result.completeExceptionally(e);
    } catch (Throwable e) {
      // Such as a driver that cannot load its native library.
      result.completeExceptionally(
          ArbiterException.lasting("The arbiter " + store + " failed: " + e, e));
    }
  }

  private void fail(CompletableFuture<Entry> result, String how) {
    if (!result.isDone()) {
      result.completeExceptionally(
          ArbiterException.passing("The arbiter " + store + " " + how, null));
    }
  }
}
