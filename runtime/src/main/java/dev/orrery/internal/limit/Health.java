package dev.orrery.internal.limit;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Whether one of a node's own threads has met an error after which its work cannot be trusted. The
 * monitor then stops the node. For any thread, also with a full heap: nothing here allocates.
 */
public final class Health {
  private static final long RETRY_NANOS = 10_000_000;

  private volatile @Nullable Throwable failure;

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
