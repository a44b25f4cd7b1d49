package dev.orrery.internal.dispatch;

/** Makes a busy wait rarer for as long as it fails to pay. For one thread. */
public final class Backoff {
  private static final int MOST_SKIPS = 1023;

  private int skips;
  private int left;

  /** Whether to try this time. If so, {@link #note} must follow. */
  public boolean isDue() {
    if (left == 0) {
      return true;
    }
    left--;
    return false;
  }

  public void note(boolean paid) {
    skips = paid ? 0 : Math.min(MOST_SKIPS, 2 * skips + 1);
    left = skips;
  }
}
