package dev.orrery.internal.limit;

import dev.orrery.Registration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Whether one of a node's own threads has met an error after which its work cannot be trusted. The
 * monitor then stops the node. For any thread, also with a full heap: failing and checking allocate
 * nothing.
 */
public final class Health {
  private static final long RETRY_NANOS = 10_000_000;

  private record Requirement(BooleanSupplier isAlive, Throwable otherwise) {}

  private final List<Requirement> requirements = new CopyOnWriteArrayList<>();

  @SuppressWarnings("UnnecessaryLambda") // A method reference would allocate at each check.
  private final Consumer<Requirement> checker =
      required -> {
        // One that was closed during the test may have been shut down on purpose.
        if (!required.isAlive.getAsBoolean() && requirements.contains(required)) {
          fail(required.otherwise);
        }
      };

  private volatile @Nullable Throwable failure;

  /**
   * Has {@link #check} look after something that may die without a word, until the registration is
   * closed. The test runs on the monitor's thread, so it neither blocks nor allocates.
   */
  public Registration require(BooleanSupplier isAlive, String otherwise) {
    Requirement requirement = new Requirement(isAlive, new IllegalStateException(otherwise));
    requirements.add(requirement);
    return () -> requirements.remove(requirement);
  }

  /** Fails the node if something that it requires has died. For the monitor's thread. */
  public void check() {
    requirements.forEach(checker);
  }

  /** Fails the node. The first cause stands. */
  public synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  /** Why the node has failed, if it has. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** Pauses a thread that found the heap full, before it tries the same step again. */
  public static void awaitMemory() {
    LockSupport.parkNanos(RETRY_NANOS);
  }
}
