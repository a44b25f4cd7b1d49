package dev.orrery.internal.message;

import org.jspecify.annotations.Nullable;

/**
 * Hears what metrics cannot find out by looking. None of it is on a plain message's path. Any
 * thread may call, and no method may block or throw.
 */
public interface Observer {
  /** The monitor found the service running, and charges that class of message this much time. */
  void running(Target<?> service, String message, int millis);

  /** The service has just passed {@code orrery.node.monitor.stuck-after} on one message. */
  void stuck(Target<?> service, String message);

  /**
   * An exception has reached the service's supervision.
   *
   * @param message the class of the message, or what else it was doing
   * @param account what happened and what follows, such as "failed on Add, and stops: ..."
   */
  void failed(Target<?> service, String message, String account, boolean restarts);

  /**
   * Messages of the service's type that no live service's progress shows: those that it handled,
   * once it has left the registry, or those that it inherits, which its progress starts below zero
   * by. The count wraps.
   */
  void credit(Target<?> service, int messages);

  /** An ask or call begins. What this returns, if anything, runs when it ends. */
  @Nullable Runnable calling(Target<?> callee);
}
