package dev.orrery.internal.journal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one service stores, all or nothing.
 *
 * @param after the fence: nothing is stored unless the stream still ends there
 * @param sequence the stream's sequence afterwards
 * @param commitId a random number, by which a repeated attempt recognizes its own earlier one
 * @param cancelled names of reminders, none of which is also in {@code reminders}
 * @param received the offsets of messages to this stream, to remove
 * @param erases whether to remove the stream's events, snapshot and reminders; then it adds none
 */
public record Append(
    StreamId stream,
    Head after,
    long sequence,
    long commitId,
    long timeMillis,
    List<Payload> events,
    List<Reminder> reminders,
    List<String> cancelled,
    @Nullable Snapshot snapshot,
    List<Message> sent,
    List<Long> received,
    boolean erases) {

  /** A reminder to set or replace. */
  public record Reminder(String name, long dueAtMillis, long periodMillis) {}

  /** A durable message to add. */
  public record Message(StreamId to, Payload payload) {}

  /** One that moves the fence, removes these messages, and does nothing else. */
  public static Append receiving(StreamId stream, Head after, long commitId, List<Long> received) {
    return new Append(
        stream,
        after,
        after.sequence(),
        commitId,
        0,
        List.of(),
        List.of(),
        List.of(),
        null,
        List.of(),
        received,
        false);
  }

  /** Where the stream ends once this is stored. */
  public Head head() {
    return new Head(sequence, after.revision() + 1);
  }

  /** Roughly how much there is to send. */
  long chars() {
    long chars = snapshot == null ? 0 : snapshot.json().length();
    for (Payload event : events) {
      chars += event.json().length();
    }
    for (Message message : sent) {
      chars += message.payload.json().length();
    }
    return chars;
  }
}
