package dev.orrery.internal.message;

import dev.orrery.DeadLetter;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.timer.Timers;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts, logs and hands to listeners each message that was not handled. For any thread. */
public final class DeadLetters {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.DeadLetter");
  private static final int RECENT = 100;
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final String REMOTE_TYPE = "A message from another node";

  private final NodeId node;
  private final NodeSettings settings;
  private final Clock clock;
  private final Timers timers;
  private final Executor callbacks;

  private final List<Consumer<DeadLetter>> listeners = new CopyOnWriteArrayList<>();

  // Guarded by this.
  private final ArrayDeque<Undelivered> recent = new ArrayDeque<>();
  private final ArrayDeque<DeadLetter> unheard = new ArrayDeque<>();
  private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);
  private boolean telling;

  /** What a listener's own sending loses is only counted and logged, or it would feed itself. */
  private @Nullable Thread teller;

  private long skippedListeners;
  private long logSecond = -1;
  private int logged;
  private long unlogged;

  DeadLetters(NodeId node, NodeSettings settings, Clock clock, Timers timers, Executor callbacks) {
    this.node = node;
    this.settings = settings;
    this.clock = clock;
    this.timers = timers;
    this.callbacks = callbacks;
  }

  /** Reports an envelope, and fails its call. The recipient is a target, or prints as one. */
  public void report(
      Envelope envelope, Object recipient, Reason reason, boolean mayHaveArrived, String detail) {
    Letter letter = Letter.of(envelope);
    Object message = envelope.message();
    String type = letter.isEncoded() ? REMOTE_TYPE : message.getClass().getName();
    Supplier<Optional<Object>> content =
        letter.isEncoded() ? decoding(letter, recipient) : () -> Optional.of(message);
    String to = recipient.toString();
    record(new Undelivered(content, type, to, reason, mayHaveArrived, detail, clock.instant()));
    Caller caller = letter.caller();
    if (caller != null) {
      caller.abort(new Failure(reason, mayHaveArrived, detail));
    }
  }

  /** Reports bytes from another node that nobody can read. */
  public void reportUnread(String recipient, Reason reason, String detail) {
    record(
        new Undelivered(
            Optional::empty, REMOTE_TYPE, recipient, reason, false, detail, clock.instant()));
  }

  public Registration listen(Consumer<? super DeadLetter> listener) {
    Consumer<DeadLetter> entry = listener::accept;
    listeners.add(entry);
    return () -> listeners.remove(entry);
  }

  public synchronized long count(Reason reason) {
    return counts.getOrDefault(reason, 0L);
  }

  /** The latest ones, newest first, without their messages. */
  public synchronized List<Undelivered> recent() {
    return List.copyOf(recent);
  }

  /** Whether the listeners have had them all. */
  public synchronized boolean isIdle() {
    return !telling;
  }

  private static Supplier<Optional<Object>> decoding(Letter letter, Object recipient) {
    if (!(recipient instanceof Target<?> target)) {
      return Optional::empty;
    }
    // A copy, because the letter links to the rest of its mailbox.
    Letter kept = Letter.of(Letter.copy(letter));
    return () -> {
      try {
        return Optional.of(kept.decode(target.protocol()));
      } catch (CodecException e) {
        return Optional.empty();
      }
    };
  }

  private void record(Undelivered letter) {
    boolean startTelling = false;
    long earlier;
    synchronized (this) {
      counts.merge(letter.reason(), 1L, Long::sum);
      remember(letter);
      earlier = takeLogLine();
      if (unheard.size() >= settings.deadLetterBacklog()) {
        skippedListeners++;
      } else if (!listeners.isEmpty() && teller != Thread.currentThread()) {
        unheard.add(letter);
        startTelling = !telling;
        telling = true;
      }
    }
    if (earlier >= 0) {
      String more = earlier == 0 ? "" : " (and " + earlier + " before it that were not logged)";
      LOG.warn("Dead letter on {}: {}{}", node, letter, more);
    }
    if (startTelling) {
      callbacks.execute(this::tellListeners);
    }
  }

  private void remember(Undelivered letter) {
    if (recent.size() == RECENT) {
      recent.removeLast();
    }
    recent.addFirst(letter.withoutMessage());
  }

  /** How many went unlogged since the last line, or -1 if this one must go unlogged too. */
  private long takeLogLine() {
    long second = timers.now() / SECOND_NANOS;
    if (second != logSecond) {
      logSecond = second;
      logged = 0;
    }
    if (logged >= settings.deadLettersLoggedPerSecond()) {
      unlogged++;
      return -1;
    }
    logged++;
    long earlier = unlogged;
    unlogged = 0;
    return earlier;
  }

  private void tellListeners() {
    for (DeadLetter letter; (letter = nextUnheard()) != null; ) {
      for (Consumer<DeadLetter> listener : listeners) {
        try {
          listener.accept(letter);
        } catch (Throwable e) {
          LOG.error("A dead-letter listener on {} threw", node, e);
        }
      }
    }
  }

  private synchronized @Nullable DeadLetter nextUnheard() {
    DeadLetter next = unheard.poll();
    telling = next != null;
    teller = telling ? Thread.currentThread() : null;
    if (skippedListeners > 0 && unheard.size() <= settings.deadLetterBacklog() / 2) {
      LOG.error(
          "The dead-letter listeners on {} were too slow and missed {}; see"
              + " orrery.node.dead-letters.listener-backlog",
          node,
          skippedListeners);
      skippedListeners = 0;
    }
    return next;
  }
}
