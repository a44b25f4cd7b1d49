package dev.orrery.cluster.internal.history;

import dev.orrery.cluster.internal.history.Event.Kind;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/**
 * A node's latest events. Each kind has its own bound, so a storm of restarts does not push out the
 * crash that began it. For any thread; no call waits.
 */
public final class EventLog {
  static final int KEPT_PER_KIND = 100;
  static final int MAX_TEXT = 1000;

  /** A repeat within this time of the last is counted, and not listed again. */
  private static final Duration FOLD = Duration.ofSeconds(10);

  private final Map<Kind, List<Event>> events = new EnumMap<>(Kind.class);
  private final Clock clock;
  private volatile ObjLongConsumer<String> takeOvers = (type, nanos) -> {};

  public EventLog(Clock clock) {
    this.clock = clock;
  }

  /** The cause should have no figure that changes, or repeats cannot be folded. */
  public synchronized void add(Kind kind, String subject, String cause) {
    Instant now = clock.instant();
    Event event = new Event(kind, clip(subject), clip(cause), now, now, 1);
    List<Event> kept = events.computeIfAbsent(kind, first -> new ArrayList<>());
    for (int i = kept.size() - 1; i >= 0; i--) {
      Event earlier = kept.get(i);
      if (repeats(event, earlier)) {
        kept.remove(i);
        event =
            new Event(
                kind, event.subject(), event.cause(), earlier.time(), now, earlier.count() + 1);
        break;
      }
    }
    if (kept.size() == KEPT_PER_KIND) {
      kept.removeFirst();
    }
    kept.add(event);
  }

  /** This node has started a unit whose holder failed, that long after it was last heard. */
  public void tookOver(String type, long nanos, String cause) {
    add(Kind.TAKEN_OVER, type, cause);
    takeOvers.accept(type, nanos);
  }

  /** Names what hears each take-over's type and time from now on. It must not block. */
  public void timeTakeOversWith(ObjLongConsumer<String> listener) {
    takeOvers = listener;
  }

  /** Newest first. */
  public synchronized List<Event> recent() {
    return events.values().stream()
        .flatMap(kept -> kept.reversed().stream())
        .sorted(Comparator.comparing(Event::lastTime).reversed())
        .toList();
  }

  private static boolean repeats(Event event, Event earlier) {
    return !event.kind().isMembership()
        && event.subject().equals(earlier.subject())
        && event.cause().equals(earlier.cause())
        && event.time().isBefore(earlier.lastTime().plus(FOLD));
  }

  private static String clip(String text) {
    return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
  }
}
