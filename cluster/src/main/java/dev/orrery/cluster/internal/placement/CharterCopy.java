package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.placement.Clocks.Moment;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The latest charter that this node knows, and its permit to grant. A charter may come from a peer,
 * but a permit comes only from the arbiter, and runs from when the call began: however late the
 * answer is, a challenge that it does not show was raised after that.
 */
final class CharterCopy {
  /** With the default permit, a read every 2.5 s, and every second when in doubt. */
  private static final int READS_IN_A_PERMIT = 6;

  private static final int URGENT_READS_IN_A_PERMIT = 15;

  interface Listener {
    /** The copy has a later version. If this node wrote that, the peers may not know it yet. */
    void learned(Charter before, boolean own);

    /** A call to the arbiter has ended. */
    void answered();
  }

  private final Arbiter arbiter;
  private final long ownPermitNanos;
  private final Clocks clocks;
  private final Executor loop;
  private final Listener listener;
  private Entry entry = Entry.NONE;
  private Charter charter = Charter.NONE;

  // When these began: the latest read, the latest call of either kind, the latest that was
  // answered, and the latest that showed no challenge.
  private @Nullable Moment read;
  private @Nullable Moment called;
  private @Nullable Moment answered;
  private @Nullable Moment permitted;

  private long writtenVersion;
  private long writtenAt;
  private int writes;
  private @Nullable String readFailure;
  private @Nullable String writeFailure;
  private boolean rolledBack;

  CharterCopy(Arbiter arbiter, long permitNanos, Clocks clocks, Executor loop, Listener listener) {
    this.arbiter = arbiter;
    this.ownPermitNanos = permitNanos;
    this.clocks = clocks;
    this.loop = loop;
    this.listener = listener;
  }

  Charter charter() {
    return charter;
  }

  boolean hasPermit() {
    long allowed = TimeUnit.MILLISECONDS.toNanos(charter.permitMillis());
    return isWithin(permitted, Math.min(ownPermitNanos, allowed));
  }

  boolean isInTouch() {
    return isWithin(answered, ownPermitNanos);
  }

  boolean isWriting() {
    return writes > 0;
  }

  boolean cannotWrite() {
    return writeFailure != null;
  }

  /** The charter as it is stored, if that can be trusted and so passed on. */
  Optional<Entry> toPassOn() {
    return rolledBack ? Optional.empty() : Optional.of(entry);
  }

  /** What is wrong with the arbiter, if its last answer says so. */
  Optional<String> failure() {
    return rolledBack
        ? Optional.of(
            "the arbiter's record was deleted or rolled back, or members use different arbiters;"
                + " restart every node")
        : Optional.ofNullable(readFailure != null ? readFailure : writeFailure);
  }

  /** Reads if it is time to. Calls may overlap, so one that hangs holds up no other. */
  void poll(boolean inDoubt) {
    boolean urgent = inDoubt || !hasPermit() || !Objects.equals(called, answered);
    long pause = ownPermitNanos / (urgent ? URGENT_READS_IN_A_PERMIT : READS_IN_A_PERMIT);
    if (!rolledBack && !isWithin(read, pause)) {
      read = clocks.now();
      call(arbiter::read, false);
    }
  }

  /** Tries to store the next version. A second try for the same version waits a moment. */
  void write(Charter next) {
    long now = clocks.nanoTime();
    if (next.version() != writtenVersion
        || now - writtenAt >= ownPermitNanos / URGENT_READS_IN_A_PERMIT) {
      writtenVersion = next.version();
      writtenAt = now;
      writes++;
      call(() -> arbiter.compareAndSet(next.toEntry()), true);
    }
  }

  /**
   * Takes a charter from a peer.
   *
   * @throws IllegalArgumentException if it cannot be read
   */
  void learn(Entry heard) {
    if (isNews(heard)) {
      adopt(heard, Charter.from(heard), false);
    }
  }

  private boolean isNews(Entry heard) {
    return !rolledBack && heard.version() > entry.version();
  }

  private void adopt(Entry stored, Charter next, boolean own) {
    Charter before = charter;
    entry = stored;
    charter = next;
    writeFailure = null;
    listener.learned(before, own);
  }

  private void call(Supplier<CompletionStage<Entry>> call, boolean writing) {
    Moment began = clocks.now();
    Entry known = entry;
    called = began;
    call.get()
        .whenComplete(
            (found, failure) -> loop.execute(() -> ended(began, known, writing, found, failure)));
  }

  private void ended(
      Moment began, Entry known, boolean writing, Entry found, @Nullable Throwable failure) {
    writes -= writing ? 1 : 0;
    if (failure == null) {
      take(found, began, known);
    } else if (writing ? known.equals(entry) : began.equals(later(answered, began))) {
      // Otherwise a later answer has made it old news.
      fail(failure, writing);
    }
    listener.answered();
  }

  private void take(Entry found, Moment began, Entry known) {
    Charter said;
    try {
      said = found.equals(entry) ? charter : Charter.from(found);
    } catch (IllegalArgumentException e) {
      fail(e, false);
      return;
    }
    rolledBack |= found.version() <= known.version() && !found.equals(known);
    readFailure = null;
    if (began.nanos() - writtenAt > ownPermitNanos / READS_IN_A_PERMIT) {
      // A write that is still wanted would have been tried again.
      writeFailure = null;
    }
    answered = later(answered, began);
    if (!said.isChallenged()) {
      permitted = later(permitted, began);
    }
    if (isNews(found)) {
      adopt(found, said, found.version() == writtenVersion);
    }
  }

  private void fail(Throwable failure, boolean writing) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    String text = cause.getMessage() != null ? cause.getMessage() : cause.toString();
    if (writing) {
      writeFailure = text;
    } else {
      readFailure = text;
    }
  }

  private boolean isWithin(@Nullable Moment since, long nanos) {
    return !rolledBack && since != null && clocks.isBefore(since.plus(nanos));
  }

  private static Moment later(@Nullable Moment known, Moment other) {
    return known == null || other.nanos() - known.nanos() >= 0 ? other : known;
  }
}
