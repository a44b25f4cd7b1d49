package dev.orrery.internal.lock;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A lock that costs one atomic instruction, where a monitor costs two. It is not re-entrant, and
 * its holder must never block or call out. What it guards extends it, to share its cache line.
 */
public class SpinLock {
  private static final int SPINS_BEFORE_YIELD = 64;
  private static final VarHandle LOCKED = Fields.find(MethodHandles.lookup(), "locked", int.class);

  @SuppressWarnings("unused") // Through LOCKED.
  private volatile int locked;

  public final void lock() {
    if (!LOCKED.compareAndSet(this, 0, 1)) {
      contend();
    }
  }

  public final void unlock() {
    LOCKED.setRelease(this, 0);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this very core.
  private void contend() {
    for (int spins = 0; locked != 0 || !LOCKED.compareAndSet(this, 0, 1); spins++) {
      if (spins < SPINS_BEFORE_YIELD) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }
}
