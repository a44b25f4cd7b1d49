package dev.orrery;

/**
 * The way back to a caller. It may be used from any thread, now or later, and may travel in a
 * message to any node. The first answer wins; one that comes after the call has ended is a dead
 * letter.
 *
 * @param <R> the type of the answer, which is never null (use {@code Optional}) unless it is {@code
 *     Void}
 */
public interface Reply<R> {
  /** Answers the call; with null if it is a {@code Reply<Void>}. */
  void complete(R answer);

  /**
   * Fails the call with {@link Reason#FAILED}. A caller on this node gets the exception as the
   * cause of its {@link CallException}; to another node it crosses as text, and as the names that
   * {@link CallException#failedWith} compares.
   */
  void fail(Throwable exception);
}
