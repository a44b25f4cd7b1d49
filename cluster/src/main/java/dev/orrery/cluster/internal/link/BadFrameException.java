package dev.orrery.cluster.internal.link;

/** Bytes that no node of this wire version would send. */
final class BadFrameException extends Exception {
  private static final long serialVersionUID = 1;

  BadFrameException(String problem) {
    // No stack trace: refusing must cost less than sending.
    super(problem, null, false, false);
  }
}
