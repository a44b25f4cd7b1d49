package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.settings.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How members find each other through the arbiter: whoever looks for the others first sees to it
 * that they can find it. Of nodes that start together, each so learns of those before it, and the
 * first begins at once. Any thread may call, and calls block.
 */
public final class Contacts {
  private static final Logger LOG = LoggerFactory.getLogger(Contacts.class);
  private static final Duration RETRY = Duration.ofMillis(500);

  /** Each conflict is another node's success, so this many may start in the same instant. */
  private static final int MAX_CONFLICTS = 256;

  private final Arbiter arbiter;
  private final Duration joinTimeout;
  private volatile List<Endpoint> known = List.of();

  public Contacts(Arbiter arbiter, Duration joinTimeout) {
    this.arbiter = arbiter;
    this.joinTimeout = joinTimeout;
  }

  /**
   * Waits until the record can be read.
   *
   * @throws IllegalStateException at once if a person must mend something, else after the timeout
   */
  public void awaitReadable() {
    persist(() -> known = await(arbiter.read()).addresses());
  }

  /** Waits until the record names this address, and fails as {@link #awaitReadable} does. */
  public void awaitListed(Endpoint self) {
    persist(() -> list(self));
  }

  /** Where members may be. While the arbiter is away, it is where they last were. */
  public List<Endpoint> find(Endpoint self) {
    try {
      list(self);
    } catch (ArbiterException e) {
      // Placement says so, if it lasts.
      LOG.debug("Could not look for members: {}", e.getMessage());
    }
    return known;
  }

  private void list(Endpoint self) {
    Charter charter = await(arbiter.read());
    for (int conflicts = 0; !charter.addresses().contains(self); conflicts++) {
      if (conflicts == MAX_CONFLICTS) {
        throw ArbiterException.passing("The arbiter's record keeps changing", null);
      }
      charter = await(arbiter.compareAndSet(charter.withContact(self).toEntry()));
    }
    known = charter.addresses();
  }

  private void persist(Runnable step) {
    long startNanos = System.nanoTime();
    for (boolean first = true; ; first = false) {
      try {
        step.run();
        return;
      } catch (ArbiterException e) {
        if (e.isLasting()) {
          throw e;
        }
        if (System.nanoTime() - startNanos >= joinTimeout.toNanos()) {
          throw new IllegalStateException(
              "%s. The node gave up after %d s (orrery.cluster.join-timeout); check orrery.cluster.arbiter"
                  .formatted(e.getMessage(), joinTimeout.toSeconds()),
              e);
        }
        if (first) {
          LOG.info("{}. The node keeps trying for {} s", e.getMessage(), joinTimeout.toSeconds());
        }
      }
      try {
        Thread.sleep(RETRY);
      } catch (InterruptedException e) {
        throw interrupted(e);
      }
    }
  }

  private static Charter await(CompletionStage<Arbiter.Entry> entry) {
    try {
      return Charter.from(entry.toCompletableFuture().get());
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ArbiterException failure
          ? failure
          : ArbiterException.passing(String.valueOf(e.getMessage()), e);
    } catch (IllegalArgumentException e) {
      throw ArbiterException.lasting(String.valueOf(e.getMessage()), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static ArbiterException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return ArbiterException.lasting("The node was interrupted while it waited for the arbiter", e);
  }
}
