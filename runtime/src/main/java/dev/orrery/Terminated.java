package dev.orrery;

/** What a watcher learns. Immutable. */
public interface Terminated {
  /** The handle that was watched. */
  Handle<?> handle();

  /**
   * {@link Reason#STOPPED}, which is final and follows that service's last message; {@link
   * Reason#UNREACHABLE}, when the link to its node ended and it may return; or {@link
   * Reason#NO_HOLDER}, when nobody took a watched name in time.
   */
  Reason reason();
}
