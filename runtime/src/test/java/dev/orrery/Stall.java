package dev.orrery;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;

/** Holds the thread of the handler that runs it, so that a test can build a backlog behind it. */
final class Stall implements Step, AutoCloseable {
  private final CompletableFuture<Void> entered = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();

  /** Returns once the service is held. */
  static Stall of(Handle<Step> service) {
    Stall stall = new Stall();
    service.tell(stall);
    stall.awaitEntered();
    return stall;
  }

  @Override
  public void run(ServiceContext<Step> context) {
    hold();
  }

  void hold() {
    entered.complete(null);
    released.orTimeout(60, SECONDS).join();
  }

  void awaitEntered() {
    assertThat(entered).succeedsWithin(30, SECONDS);
  }

  @Override
  public void close() {
    released.complete(null);
  }
}
