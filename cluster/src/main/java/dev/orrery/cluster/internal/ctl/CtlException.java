package dev.orrery.cluster.internal.ctl;

/** A command failed, for a reason that its message gives in full. */
final class CtlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  CtlException(String message) {
    super(message);
  }
}
