package dev.orrery.internal.service;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One unit's lease as its services see it, with those that wait for it. For any thread. */
public final class LeaseGuard {
  private final Lease lease;
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
  private volatile boolean revoked;

  public LeaseGuard(Lease lease) {
    this.lease = lease;
  }

  public Lease.State state() {
    return revoked ? Lease.State.LOST : lease.state();
  }

  public long ballot() {
    return lease.ballot();
  }

  /** Runs a wake-up once the lease is no longer suspended, or earlier. */
  public void whenChanged(Runnable wake) {
    waiting.add(wake);
    if (state() != Lease.State.SUSPENDED) {
      wakeAll();
    }
  }

  /** From now on the lease counts as lost. {@link #wakeAll} must follow. */
  public void revoke() {
    revoked = true;
  }

  public boolean hasWaiters() {
    return !waiting.isEmpty();
  }

  public void wakeAll() {
    // Those that find it still suspended come back, and must not keep this thread here.
    for (int left = waiting.size(); left > 0; left--) {
      Runnable wake = waiting.poll();
      if (wake != null) {
        wake.run();
      }
    }
  }
}
