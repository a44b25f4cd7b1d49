package dev.orrery.internal.limit;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Divides an account among holders whose bytes cannot be refused one by one, as a socket's cannot.
 * When the account is overdrawn, holders are evicted until it is not: first the one that has held
 * the most for the longest without giving any back. For any thread.
 */
public final class Shares {
  /** A holder of less is never evicted. */
  public static final int SMALL_BYTES = 4096;

  private final Budget.Account account;

  // Guarded by this.
  private final Set<Share> open = new LinkedHashSet<>();

  /** Bytes ever taken: a clock that runs as fast as the pressure does. */
  private volatile long ticks;

  Shares(Budget.Account account) {
    this.account = account;
  }

  /** The eviction must free all that the holder has, and must not block or take a lock. */
  public synchronized Share open(Runnable eviction) {
    Share share = new Share(eviction);
    open.add(share);
    return share;
  }

  private synchronized void evictWhileOverdrawn() {
    while (account.room() < 0) {
      Share worst = worst();
      if (worst == null) {
        return;
      }
      worst.close();
      worst.eviction.run();
    }
  }

  private @Nullable Share worst() {
    Share worst = null;
    double most = 0;
    for (Share share : open) {
      double burden = share.burden();
      if (burden > most) {
        worst = share;
        most = burden;
      }
    }
    return worst;
  }

  private synchronized void forget(Share share) {
    open.remove(share);
  }

  /** One holder's bytes. */
  public final class Share {
    private final Runnable eviction;

    // Guarded by this.
    private long held;
    private long keptUpAt;
    private boolean closed;

    private Share(Runnable eviction) {
      this.eviction = eviction;
    }

    /** Takes the bytes, or gives them back if they are negative. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // A lost tick only blurs the order of evictions.
    public void add(long bytes) {
      synchronized (this) {
        if (closed || bytes == 0) {
          return;
        }
        if (bytes < 0 || held < SMALL_BYTES) {
          keptUpAt = ticks;
        }
        held += bytes;
        account.take(bytes);
        if (bytes < 0 || held < SMALL_BYTES) {
          return;
        }
      }
      ticks += bytes;
      if (account.room() < 0) {
        evictWhileOverdrawn();
      }
    }

    /**
     * Whether over half of the account is used, so that holders should take as little as they can.
     */
    public boolean isTight() {
      return account.room() < account.used();
    }

    /** Gives back all that is left, for good. */
    public void close() {
      synchronized (this) {
        account.giveBack(held);
        held = 0;
        closed = true;
      }
      forget(this);
    }

    private synchronized double burden() {
      return held < SMALL_BYTES ? 0 : (double) held * Math.max(1, ticks - keptUpAt);
    }
  }
}
