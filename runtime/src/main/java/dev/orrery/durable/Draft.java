package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

import dev.orrery.Key;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.journal.Append;
import dev.orrery.internal.journal.StreamId;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The changes of one commit, while the service collects them. The last word on a name wins. */
final class Draft<E> implements Changes<E> {
  private static final Duration LONGEST = ChronoUnit.MILLENNIA.getDuration();

  final Instant time;
  final List<E> events = new ArrayList<>();
  final Map<String, Append.Reminder> reminders = new LinkedHashMap<>();
  final Set<String> cancelled = new LinkedHashSet<>();
  final List<Append.Message> sent = new ArrayList<>();

  /** The key of each receiver's type. */
  final Map<StreamId, Key<?>> receivers = new LinkedHashMap<>();

  private final Duration defaultPeriod;
  private final CodecTable codecs;
  private boolean erases;
  private boolean finished;

  Draft(Instant time, Duration defaultPeriod, CodecTable codecs) {
    this.codecs = codecs;
    this.time = time;
    this.defaultPeriod = defaultPeriod;
  }

  @Override
  public Changes<E> event(E event) {
    requireOpen();
    events.add(requireNonNull(event, "event"));
    return this;
  }

  @Override
  public Changes<E> remind(String name, Duration delay) {
    return remind(name, delay, defaultPeriod);
  }

  @Override
  public Changes<E> remind(String name, Duration delay, Duration period) {
    requireName(name);
    if (!period.isPositive() || period.compareTo(LONGEST) > 0 || delay.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "A reminder needs a positive period and times within 1,000 years, not %s and then %s"
              .formatted(delay, period));
    }
    Duration due = Duration.between(Instant.EPOCH, delay.isNegative() ? time : time.plus(delay));
    reminders.put(name, new Append.Reminder(name, millisUp(due), millisUp(period)));
    cancelled.remove(name);
    return this;
  }

  @Override
  public Changes<E> cancelReminder(String name) {
    requireName(name);
    reminders.remove(name);
    cancelled.add(name);
    return this;
  }

  @Override
  public <M> Changes<E> tell(DurableType<M, ?, ?> type, String id, M message) {
    requireOpen();
    StreamId to = new StreamId(type.key().name(), id);
    sent.add(
        new Append.Message(to, type.messages().encode(requireNonNull(message, "message"), codecs)));
    receivers.put(to, type.key());
    return this;
  }

  @Override
  public Changes<E> erase() {
    requireOpen();
    erases = true;
    return this;
  }

  boolean erases() {
    return erases;
  }

  void finish() {
    finished = true;
    if (erases && !(events.isEmpty() && reminders.isEmpty())) {
      throw new IllegalArgumentException(
          "A commit that erases can add no event or reminder; commit again afterwards");
    }
    if (erases) {
      cancelled.clear();
    }
  }

  boolean isEmpty() {
    return events.isEmpty()
        && reminders.isEmpty()
        && cancelled.isEmpty()
        && sent.isEmpty()
        && !erases;
  }

  /** Rounds up, so that a reminder never comes early. */
  private static long millisUp(Duration duration) {
    return duration.plusMillis(1).minusNanos(1).toMillis();
  }

  private void requireName(String name) {
    requireOpen();
    StreamId.storable("A reminder's name", name, StreamId.MAX_ID_BYTES);
  }

  private void requireOpen() {
    if (finished) {
      throw new IllegalStateException("This commit is over; start another with context.commit");
    }
  }
}
