package dev.orrery.internal.entity;

import dev.orrery.Node;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.service.Spawner;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts entities' instances on the workers, and knows how many are on their way. Any thread. */
public final class Starter {
  private final Spawner spawner;
  private final Runner workers;
  private final UserCode userCode;
  private final LogLimit logLimit;
  private final AtomicInteger starting = new AtomicInteger();

  public Starter(Spawner spawner, Runner workers, UserCode userCode, LogLimit logLimit) {
    this.spawner = spawner;
    this.workers = workers;
    this.userCode = userCode;
    this.logLimit = logLimit;
  }

  /** Whether some entity's messages wait for its instance, and so are in no mailbox. */
  public boolean isStarting() {
    return starting.get() > 0;
  }

  boolean isClosing() {
    return spawner.isClosing();
  }

  /** A tenant needs an instance; {@link #done} follows when it has one, or never will. */
  void begin() {
    starting.incrementAndGet();
  }

  void done() {
    starting.decrementAndGet();
  }

  void schedule(Tenant<?> tenant) {
    workers.schedule(tenant);
  }

  /** Runs the application's function and factory, and returns what they threw, if they did. */
  <M> @Nullable Throwable spawn(Tenant<M> tenant, HostedType<M> type) {
    Throwable failure = userCode.run(() -> spawner.spawn(tenant.makeSpec(), tenant));
    if (failure != null) {
      String text = tenant.name() + " could not be started";
      UserCode.logError(logLimit, type, Tenant.LOG, text, failure);
    }
    return failure;
  }

  Node node() {
    return spawner.node();
  }
}
