package dev.orrery.cluster.internal.history;

import java.time.Instant;

/**
 * Something that happened once, or several times in quick succession.
 *
 * @param subject the member, service, singleton or type of entity that it happened to
 * @param time when it first happened
 */
public record Event(
    Kind kind, String subject, String cause, Instant time, Instant lastTime, long count) {
  /** What happened. The names are part of the admin port's JSON. */
  public enum Kind {
    JOINED,
    LEAVING,
    LEFT,
    /** A member crashed or was cut off. */
    DOWN,
    SUSPENDED,
    RESUMED,
    TAKEN_OVER,
    HANDED_OVER,
    LEASE_LOST,
    CHARTER,
    /** A service failed, and was restarted. */
    RESTARTED,
    /** A service failed, and was not restarted. */
    FAILED,
    STUCK,
    /** An operator changed something through the admin port. */
    OPERATOR;

    /** Whether the subject is a member, so that every other member sees the same event. */
    public boolean isMembership() {
      return this == JOINED || this == LEAVING || this == LEFT || this == DOWN;
    }
  }
}
