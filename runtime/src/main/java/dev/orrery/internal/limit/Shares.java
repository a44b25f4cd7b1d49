package dev.orrery.internal.limit;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Divides an account among holders whose bytes cannot be refused one by one, as a socket's cannot.
 * Room is made by evicting the holder that has held the most for the longest without giving any
 * back: whoever that is if the account is overdrawn, and only a stalled one for a holder that can
 * wait. Sockets run on real time, and so does this. For any thread.
 */
public final class Shares {
  /** A holder of less is never evicted. */
  public static final int SMALL_BYTES = 4096;

  /** How often a holder that waits for room should ask again. */
  public static final long RETRY_NANOS = 50_000_000;

  private static final long STALLED_NANOS = 2_000_000_000;

  /**
   * A round is one waiting holder's retry, which has been through its loop's whole queue. So time
   * in which the node stood still, or a write waited for a busy loop, is not held against a peer.
   */
  private static final int STALLED_ROUNDS = 10;

  private final Budget.Account account;
  private final AtomicLong rounds = new AtomicLong();

  // Guarded by this, which is taken before any share's lock.
  private final Set<Share> open = new LinkedHashSet<>();
  private long searchedNanos = System.nanoTime();

  /** The holder whose retries count as rounds. */
  private @Nullable Share pacer;

  Shares(Budget.Account account) {
    this.account = account;
  }

  /** The eviction must free all that the holder has, and not block or wait for a holder's lock. */
  public synchronized Share open(Runnable eviction) {
    Share share = new Share(eviction);
    open.add(share);
    return share;
  }

  private synchronized void evictWhileOverdrawn() {
    while (account.room() < 0 && evictWorst(any -> true)) {}
  }

  /** Leaves a third of the account for the bytes that cannot wait. */
  private boolean fits(long bytes) {
    return account.room() - bytes >= account.used() / 2;
  }

  @SuppressWarnings("ReferenceEquality") // A share is itself alone.
  private synchronized boolean makeRoom(long bytes, Share asker) {
    if (pacer == asker) {
      rounds.incrementAndGet();
    } else if (pacer == null || !pacer.waits || pacer.closed) {
      pacer = asker;
    }
    long now = System.nanoTime();
    if (now - searchedNanos < RETRY_NANOS) { // Or each of many that wait would search them all.
      return false;
    }
    Predicate<Share> active = share -> share != asker && !share.waits;
    while (!fits(bytes)) {
      if (!evictWorst(active.and(share -> share.isStalled(now)))) {
        searchedNanos = now;
        return worst(active) == null; // If all wait, one must go first.
      }
    }
    return true;
  }

  private boolean evictWorst(Predicate<Share> among) {
    Share worst = worst(among);
    if (worst != null) {
      worst.close();
      worst.eviction.run();
    }
    return worst != null;
  }

  private @Nullable Share worst(Predicate<Share> among) {
    long now = System.nanoTime();
    Share worst = null;
    double most = 0;
    for (Share share : open) {
      long held = share.held;
      // With a head start in time, so that a sudden glut outweighs those that it would displace.
      double burden = (double) held * (STALLED_NANOS + (share.waits ? 0 : now - share.keptUpNanos));
      if (held >= SMALL_BYTES && burden > most && among.test(share)) {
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
    private volatile boolean waits;

    // Written under this.
    private volatile long held;
    private volatile long keptUpNanos;
    private volatile long keptUpRounds;
    private volatile boolean closed;

    private Share(Runnable eviction) {
      this.eviction = eviction;
    }

    /** Takes the bytes, or gives them back if they are negative. */
    public void add(long bytes) {
      if (count(bytes) && bytes > 0 && account.room() < 0) {
        evictWhileOverdrawn();
      }
    }

    /** Takes the bytes if there is room. If not, the holder must wait and ask again. */
    public boolean tryAdd(long bytes) {
      boolean granted = fits(bytes) || makeRoom(bytes, this);
      if (granted) {
        progressed(); // A wait was not its fault.
        add(bytes);
      }
      waits = !granted;
      return granted;
    }

    /** The holder is getting on, though it has given nothing back. */
    public void progressed() {
      keptUpNanos = System.nanoTime();
      keptUpRounds = rounds.get();
    }

    private boolean isStalled(long now) {
      return now - keptUpNanos >= STALLED_NANOS && rounds.get() - keptUpRounds >= STALLED_ROUNDS;
    }

    /** Says whether it now holds more than a little. */
    private synchronized boolean count(long bytes) {
      if (closed) {
        return false;
      }
      long after = held + bytes;
      if (after >= SMALL_BYTES && (bytes < 0 || held < SMALL_BYTES)) {
        progressed();
      }
      waits = false;
      held = after;
      account.take(bytes);
      return after >= SMALL_BYTES;
    }

    /** Whether over half of the account is used, so that holders should take little. */
    public boolean isTight() {
      return account.room() < account.used();
    }

    public boolean isClosed() {
      return closed;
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
  }
}
