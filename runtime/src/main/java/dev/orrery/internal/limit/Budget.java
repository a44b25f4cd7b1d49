package dev.orrery.internal.limit;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The bytes that a node's queues may hold together. For any thread.
 *
 * <p>Each use is sure of an eighth of the budget, and all compete for the other half. So a flood of
 * one kind, such as dead letters, leaves the links working.
 */
public final class Budget {
  /** For the end of a refusal's text. */
  public static final String SETTING = "orrery.node.buffer-percent";

  /** What draws on the budget. */
  public enum Use {
    LINKS,
    GATES,
    NAMES,
    DEAD_LETTERS
  }

  private final long limit;
  private final long reserved;
  private final Account[] accounts = new Account[Use.values().length];

  public Budget(long limitBytes) {
    limit = limitBytes;
    reserved = limitBytes / (2L * accounts.length);
    for (int i = 0; i < accounts.length; i++) {
      accounts[i] = new Account();
    }
  }

  public long limit() {
    return limit;
  }

  @SuppressWarnings("EnumOrdinal") // An index, and never stored.
  public Account of(Use use) {
    return accounts[use.ordinal()];
  }

  /** The bytes of one use. */
  public final class Account {
    private final AtomicLong used = new AtomicLong();

    private final Shares shares = new Shares(this);

    private Account() {}

    public Shares shares() {
      return shares;
    }

    /**
     * Takes the bytes if they fit. A use that holds nothing may always take one item, so that none
     * is too large ever to pass. Threads that ask at once may overdraw by one item each.
     */
    public boolean tryTake(long bytes) {
      boolean fits = used() == 0 || bytes <= room();
      if (fits) {
        take(bytes);
      }
      return fits;
    }

    /** Takes bytes that must not be refused, such as an answer's. */
    public void take(long bytes) {
      used.addAndGet(bytes);
    }

    public void giveBack(long bytes) {
      used.addAndGet(-bytes);
    }

    public long used() {
      return used.get();
    }

    /** How many more bytes fit; negative if it is overdrawn. */
    public long room() {
      long others = 0;
      for (Account account : accounts) {
        others += account == this ? 0 : Math.max(reserved, account.used());
      }
      return Math.max(reserved, limit - others) - used();
    }
  }
}
