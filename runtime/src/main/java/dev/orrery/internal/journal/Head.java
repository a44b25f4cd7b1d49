package dev.orrery.internal.journal;

/**
 * Where a stream ends.
 *
 * @param sequence the highest number ever given to one of its events
 * @param revision how many commits it has had, also those that only changed reminders
 */
public record Head(long sequence, long revision) {
  public static final Head EMPTY = new Head(0, 0);
}
