package dev.orrery.internal.message;

/**
 * A message of the runtime's own that only says where to look for work. Whoever sends one also
 * polls, so its loss is no dead letter.
 */
public interface Hint {
  /** It will not be handled. For any thread. */
  default void lost() {}
}
