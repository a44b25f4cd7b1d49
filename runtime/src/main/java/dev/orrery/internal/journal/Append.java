package dev.orrery.internal.journal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one service stores, all or nothing.
 *
 * @param after the fence: nothing is stored unless the stream still ends there
 * @param commitId a random number, by which a repeated attempt recognizes its own earlier one
 * @param cancelled names of reminders, none of which is also in {@code reminders}
 */
public record Append(
    StreamId stream,
    Head after,
    long commitId,
    long timeMillis,
    List<Payload> events,
    List<Reminder> reminders,
    List<String> cancelled,
    @Nullable Snapshot snapshot) {

  /** A reminder to set or replace. */
  public record Reminder(String name, long dueAtMillis, long periodMillis) {}

  /** Where the stream ends once this is stored. */
  public Head head() {
    return new Head(after.sequence() + events.size(), after.revision() + 1);
  }

  /** Roughly how much there is to send. */
  long chars() {
    long chars = snapshot == null ? 0 : snapshot.json().length();
    for (Payload event : events) {
      chars += event.json().length();
    }
    return chars;
  }
}
