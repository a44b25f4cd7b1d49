package dev.orrery.internal.dispatch;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the work that is running or about to, so that manual time knows when to move. On real time
 * it is off, and no thread touches the shared counter.
 */
public final class Activity {
  private final boolean counting;
  private final Machine machine;
  private final AtomicInteger active = new AtomicInteger();
  private volatile int slice;

  public Activity(boolean counting) {
    this(counting, Machine.real());
  }

  public Activity(boolean counting, Machine machine) {
    this.counting = counting;
    this.machine = machine;
  }

  /** Where the work runs and waits. */
  public Machine machine() {
    return machine;
  }

  public void begin() {
    if (counting) {
      active.incrementAndGet();
    }
  }

  public void end() {
    if (counting) {
      active.decrementAndGet();
    }
  }

  int slice() {
    return slice;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes it.
  void endSlice() {
    slice++;
  }

  public boolean isCounting() {
    return counting;
  }

  public boolean isIdle() {
    return active.get() == 0;
  }
}
