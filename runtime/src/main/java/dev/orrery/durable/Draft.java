package dev.orrery.durable;

import static java.util.Objects.requireNonNull;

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
  private final Duration defaultPeriod;
  private boolean finished;

  Draft(Instant time, Duration defaultPeriod) {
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

  void finish() {
    finished = true;
  }

  boolean isEmpty() {
    return events.isEmpty() && reminders.isEmpty() && cancelled.isEmpty();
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
