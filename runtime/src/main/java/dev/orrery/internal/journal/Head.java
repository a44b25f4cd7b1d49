package dev.orrery.internal.journal;

/**
 * Where a stream ends.
 *
 * @param sequence the highest number given to one of its events since it began or was erased
 * @param revision how many commits it has had, also those that only changed reminders
 */
public record Head(long sequence, long revision) {
  public static final Head EMPTY = new Head(0, 0);
}
