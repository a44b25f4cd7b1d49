package dev.orrery;

/** Why an instance of a service ends. Later releases may add constants. */
public enum StopCause {
  /** The service was asked to stop: by itself, through its node or by its parent's end. */
  REQUESTED,
  /** It threw, and a fresh instance follows. */
  RESTART,
  /** It threw, and the service stops for good. */
  FAILURE,
  /** Its node is closing. */
  SHUTDOWN
}
