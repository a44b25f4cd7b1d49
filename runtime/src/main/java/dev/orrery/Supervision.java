package dev.orrery;

import dev.orrery.internal.spec.Policy;
import dev.orrery.internal.spec.Policy.Action;
import java.time.Duration;

/**
 * What happens when a service throws. The exception is logged, with a rate limit for each kind, and
 * the message that caused it is not handled again. An immutable value.
 */
public interface Supervision {
  /**
   * Replaces the instance with a fresh one, keeping the handle, the name and the mailbox. Children
   * stop, timers and watches are dropped, and the stash returns to the mailbox. By default the
   * pause doubles from 10 ms to 5 s, and a service stops at its eleventh failure within a minute.
   */
  static Supervision restart() {
    return Policy.RESTART;
  }

  /** Keeps the instance and goes on with the next message. A failed {@code onStart} stops it. */
  static Supervision resume() {
    return Policy.of(Action.RESUME);
  }

  /** Stops the service. */
  static Supervision stop() {
    return Policy.of(Action.STOP);
  }

  /** Stops the service, and fails its parent with the same exception. */
  static Supervision escalate() {
    return Policy.of(Action.ESCALATE);
  }

  /** Uses another supervision for exceptions of this type. The first rule that matches wins. */
  Supervision on(Class<? extends Throwable> type, Supervision supervision);

  /**
   * Pauses before a restart: {@code first}, then twice as long each time, up to {@code longest}.
   *
   * @throws IllegalArgumentException if {@code first} is negative or longer than {@code longest}
   */
  Supervision backoff(Duration first, Duration longest);

  /**
   * Stops the service instead of restarting it more often than this. The count and the pause start
   * afresh at the first failure after {@code within} has passed. Each rule of {@link #on} has its
   * own count.
   *
   * @throws IllegalArgumentException if either is negative
   */
  Supervision limit(int restarts, Duration within);
}
