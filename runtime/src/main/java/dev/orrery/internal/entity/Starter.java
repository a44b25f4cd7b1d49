package dev.orrery.internal.entity;

import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.service.Spawner;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts entities' instances on the workers, and knows how many are on their way. Any thread. */
public final class Starter {
  private final Spawner spawner;
  private final Runner workers;
  private final AtomicInteger starting = new AtomicInteger();

  public Starter(Spawner spawner, Runner workers) {
    this.spawner = spawner;
    this.workers = workers;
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

  <M> void spawn(Spec<M> spec, Tenant<M> tenant) {
    spawner.spawn(spec, tenant);
  }

  Node node() {
    return spawner.node();
  }
}
