package dev.orrery.internal.message;

import dev.orrery.DeadLetter;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.LogLimit;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Counts, logs and hands to listeners each message that was not handled. For any thread. */
public final class DeadLetters {
  private static final Logger LOG = DeadLetterLog.LOG;
  private static final int RECENT = 100;
  private static final String REMOTE_TYPE = "A message from another node";

  /** What a dead letter holds besides its message and its detail. */
  private static final int LETTER_BYTES = 200;

  private record Unheard(DeadLetter letter, long bytes) {}

  private final NodeId node;
  private final Budget.Account budget;
  private final LogLimit logLimit;
  private final UserCode userCode;
  private final NodeSettings settings;
  private final Clock clock;
  private final Callbacks callbacks;
  private final Instruments instruments;
  private final DeadLetterLog log;

  private final List<Consumer<DeadLetter>> listeners = new CopyOnWriteArrayList<>();

  // Guarded by this.
  private final ArrayDeque<Undelivered> recent = new ArrayDeque<>();
  private final ArrayDeque<Unheard> unheard = new ArrayDeque<>();
  private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);
  private boolean telling;

  /** What a listener's own sending loses is only counted and logged, or it would feed itself. */
  private @Nullable Thread teller;

  private long missed;
  private long missedWhenLogged;

  public DeadLetters(
      NodeId node,
      NodeSettings settings,
      Clock clock,
      Timers timers,
      Callbacks callbacks,
      Instruments instruments,
      UserCode userCode,
      Budget.Account budget,
      LogLimit logLimit) {
    this.userCode = userCode;
    this.budget = budget;
    this.logLimit = logLimit;
    this.node = node;
    this.settings = settings;
    this.clock = clock;
    this.instruments = instruments;
    log = new DeadLetterLog(node, settings.deadLettersLoggedPerSecond(), timers, callbacks);
    this.callbacks = callbacks;
  }

  /** Reports an envelope, and fails its call. The recipient is a target, or prints as one. */
  public void report(
      Envelope envelope, Object recipient, Reason reason, boolean mayHaveArrived, String detail) {
    report(envelope, recipient, new Failure(reason, mayHaveArrived, detail));
  }

  public void report(Envelope envelope, Object recipient, Failure why) {
    if (envelope.message() instanceof Hint hint) {
      hint.lost();
      return;
    }
    Letter letter = Letter.of(envelope);
    Object message = envelope.message();
    String type = letter.isEncoded() ? REMOTE_TYPE : message.getClass().getName();
    Supplier<Optional<Object>> content =
        letter.isEncoded() ? decoding(letter, recipient) : () -> Optional.of(message);
    String to = recipient.toString();
    String label = recipient instanceof Target<?> target ? target.labelFor(letter.key()) : to;
    record(
        new Undelivered(
            content,
            type,
            to,
            label,
            why.reason(),
            why.mayHaveArrived(),
            why.detail(),
            clock.instant()),
        letter.trace(),
        listeners.isEmpty() ? 0 : Weight.of(envelope));
    Caller caller = letter.caller();
    if (caller != null) {
      caller.abort(why);
    }
  }

  /** Reports bytes from another node that nobody can read. */
  public void reportUnread(String recipient, Reason reason, String detail) {
    record(
        new Undelivered(
            Optional::empty,
            REMOTE_TYPE,
            recipient,
            recipient,
            reason,
            false,
            detail,
            clock.instant()),
        null,
        0);
  }

  public Registration listen(Consumer<? super DeadLetter> listener) {
    Consumer<DeadLetter> entry = listener::accept;
    listeners.add(entry);
    return () -> listeners.remove(entry);
  }

  public synchronized long count(Reason reason) {
    return counts.getOrDefault(reason, 0L);
  }

  /** How many the listeners were too slow to be given. */
  public synchronized long missed() {
    return missed;
  }

  /** The latest ones, newest first, without their messages. */
  public synchronized List<Undelivered> recent() {
    return List.copyOf(recent);
  }

  /** The node's threads are ending. Later dead letters are logged before their report returns. */
  public void close() {
    log.close();
  }

  /** Whether the listeners and the log have had them all. */
  public synchronized boolean isIdle() {
    return !telling && log.isIdle();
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

  private void record(Undelivered letter, @Nullable String trace, long messageBytes) {
    instruments.reported(trace, letter);
    long bytes = LETTER_BYTES + letter.detail().length() + messageBytes;
    boolean startTelling = false;
    synchronized (this) {
      counts.merge(letter.reason(), 1L, Long::sum);
      remember(letter);
      if (!listeners.isEmpty() && teller != Thread.currentThread()) {
        if (unheard.size() < settings.deadLetterBacklog() && budget.tryTake(bytes)) {
          unheard.add(new Unheard(letter, bytes));
          startTelling = !telling;
          telling = true;
        } else {
          missed++;
        }
      }
    }
    log.add(letter);
    if (startTelling) {
      callbacks.run(this::tellListeners);
    }
  }

  private void remember(Undelivered letter) {
    if (recent.size() == RECENT) {
      recent.removeLast();
    }
    recent.addFirst(letter.withoutMessage());
  }

  private void tellListeners() {
    for (DeadLetter letter; (letter = nextUnheard()) != null; ) {
      for (Consumer<DeadLetter> listener : listeners) {
        DeadLetter heard = letter;
        Throwable failure = userCode.run(() -> listener.accept(heard));
        if (failure != null) {
          String text = "A dead-letter listener on " + node + " threw";
          UserCode.logError(logLimit, DeadLetters.class, LOG, text, failure);
        }
      }
    }
  }

  private @Nullable DeadLetter nextUnheard() {
    Unheard next;
    long unreported = 0;
    synchronized (this) {
      next = unheard.poll();
      telling = next != null;
      teller = telling ? Thread.currentThread() : null;
      // One that never catches up is reported whenever its misses have doubled.
      if (unheard.isEmpty() || missed > 2 * missedWhenLogged) {
        unreported = missed - missedWhenLogged;
        missedWhenLogged = missed;
      }
    }
    if (unreported > 0) {
      logLimit.error(
          LOG,
          "The dead-letter listeners on {} were too slow and missed {}; see"
              + " orrery.node.dead-letters.listener-backlog and orrery.node.buffer-percent",
          node,
          unreported);
    }
    if (next == null) {
      return null;
    }
    budget.giveBack(next.bytes);
    return next.letter;
  }
}
