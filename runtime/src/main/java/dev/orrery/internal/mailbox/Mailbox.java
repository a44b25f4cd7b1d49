package dev.orrery.internal.mailbox;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A list with many writers and one reader at a time.
 *
 * <p>A writer links its envelope to the head with one compare-and-set. The reader takes the whole
 * backlog at once, and reverses it into a private list. Envelopes are numbered, so the reader knows
 * where the last batch ended without writing to the head, and the backlog is a subtraction.
 *
 * <p>The head also says whether anybody is reading. The one writer that replaces an idle mark is
 * told to start a reader. Each idle mark is a new object, so a slow writer cannot mistake it for an
 * earlier one. A new mailbox counts as having a reader.
 */
public class Mailbox {
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  private static final Envelope STARTING = new Envelope("starting");
  private static final Mark CLOSED = new Mark(0);
  private static final VarHandle HEAD = Fields.find(MethodHandles.lookup(), "head", Mark.class);
  private static final VarHandle TAKEN = Fields.find(MethodHandles.lookup(), "taken", int.class);

  private static final VarHandle CURSOR =
      Fields.find(MethodHandles.lookup(), "cursor", Envelope.class);
  private static final VarHandle NUMBER =
      Fields.find(MethodHandles.lookup().in(Mark.class), "number", int.class);

  private volatile Mark head = STARTING;

  /** The envelope that was taken last, which the private list follows, or a {@link Batch}. */
  private @Nullable Envelope cursor;

  /** It lags while there is a batch. */
  private int taken;

  /**
   * The reader's place among several envelopes: it links to the one that was taken last, and has
   * its number. Kept in the mailbox, the place would share a cache line with the writers' head, and
   * each step would pay the collector for pointing from an old object to a young one.
   */
  private static final class Batch extends Envelope {
    Batch() {
      super("batch");
    }

    Envelope moveTo(Envelope next) {
      link = next;
      NUMBER.setRelease((Mark) this, next.number);
      return next;
    }
  }

  /** What became of an envelope. */
  public enum Push {
    QUEUED,
    /** Queued in an idle mailbox: the writer must start a reader. */
    WOKE,
    FULL,
    CLOSED
  }

  /** Adds an envelope unless {@code capacity} of them wait already. For any thread. */
  public final Push push(Envelope envelope, int capacity) {
    while (true) {
      Mark last = head;
      if (last == CLOSED) {
        return Push.CLOSED;
      }
      if (capacity != UNBOUNDED && last.number - taken() >= capacity) {
        return Push.FULL;
      }
      Envelope older = last instanceof Envelope e ? e : null;
      envelope.link = older;
      envelope.number = last.number + 1;
      if (HEAD.compareAndSet(this, last, envelope)) {
        return older == null ? Push.WOKE : Push.QUEUED;
      }
    }
  }

  /** Claims an idle mailbox without a message. If true, the caller must start a reader. */
  public final boolean wake() {
    Mark last = head;
    if (last instanceof Envelope || last == CLOSED) {
      return false;
    }
    Envelope placeholder = new Envelope("woken");
    placeholder.number = last.number;
    // Losing means that another thread has claimed it since.
    return HEAD.compareAndSet(this, last, placeholder);
  }

  /** Takes the oldest envelope, if there is one. For the reader. */
  public final @Nullable Envelope poll() {
    if (cursor instanceof Batch batch) {
      Envelope next = requireNonNull(batch.link).link;
      if (next != null) {
        return batch.moveTo(next);
      }
      TAKEN.setRelease(this, batch.number);
    }
    Mark newest = head;
    // Made first, since a full heap must not strike a list that only this method knows.
    Batch batch = newest != CLOSED && newest.number - taken > 1 ? new Batch() : null;
    Envelope oldest = reverse(newest, taken);
    if (oldest != null) {
      TAKEN.setRelease(this, oldest.number);
      if (batch != null) {
        batch.moveTo(oldest);
      }
      CURSOR.setRelease(this, batch != null ? batch : oldest);
    }
    return oldest;
  }

  /** As {@link #poll}, for an envelope that will be kept, and so must not keep later ones alive. */
  public final @Nullable Envelope pollToKeep() {
    Envelope kept = poll();
    if (kept != null) {
      Envelope standIn = new Envelope("kept");
      standIn.link = kept.link;
      kept.link = null;
      if (cursor instanceof Batch batch) {
        batch.link = standIn;
      } else {
        cursor = standIn;
      }
    }
    return kept;
  }

  /** The number of the newest envelope, while the mailbox is open. For any thread. */
  public final int given() {
    return head.number;
  }

  /** Whether the reader has taken all of its last batch, and has not rested since. */
  public final boolean isBetweenBatches() {
    Envelope last = current();
    return last != null && last.link == null;
  }

  /** Gives up reading, unless an envelope has come since {@link #poll} found none. */
  public final boolean rest() {
    Mark last = head;
    if (last.number != taken()) {
      return false;
    }
    forgetCursor();
    return HEAD.compareAndSet(this, last, new Mark(taken));
  }

  /** Refuses all later envelopes, and hands over those that are left. For the reader. */
  public final void close(Consumer<Envelope> left) {
    Mark last = (Mark) HEAD.getAndSet(this, CLOSED);
    if (last == CLOSED) {
      return;
    }
    int handed = taken();
    Envelope inHand = current();
    for (Envelope e = inHand == null ? null : inHand.link; e != null; e = e.link) {
      handed = e.number;
      left.accept(e);
    }
    forgetCursor();
    for (Envelope e = reverse(last, handed); e != null; e = e.link) {
      left.accept(e);
    }
  }

  /** How many envelopes wait. For any thread. */
  public int backlog() {
    Mark last = head;
    return last == CLOSED ? 0 : Math.max(0, last.number - taken());
  }

  /** How many envelopes were taken; it wraps. For any thread. */
  public final int taken() {
    Envelope place = (Envelope) CURSOR.getAcquire(this);
    int own = (int) TAKEN.getAcquire(this);
    return place instanceof Batch
        ? own + Math.max(0, (int) NUMBER.getAcquire((Mark) place) - own)
        : own;
  }

  /** Whether a reader is at work or has been asked for. For any thread. */
  public final boolean hasReader() {
    return head instanceof Envelope;
  }

  /** The envelope being handled. Other threads than the reader get a recent answer. */
  public final @Nullable Envelope current() {
    Envelope place = cursor;
    return place instanceof Batch ? place.link : place;
  }

  private void forgetCursor() {
    if (cursor instanceof Batch batch) {
      TAKEN.setRelease(this, batch.number);
    }
    CURSOR.setRelease(this, (Envelope) null);
  }

  /** Links the envelopes after number {@code after} from oldest to newest; returns the oldest. */
  @SuppressWarnings("NullAway") // The numbers say how long the chain is.
  private static @Nullable Envelope reverse(Mark newest, int after) {
    int count = newest.number - after;
    if (count == 0 || !(newest instanceof Envelope envelope)) {
      return null;
    }
    Envelope newer = null;
    for (; count > 0; count--) {
      Envelope older = envelope.link;
      envelope.link = newer;
      newer = envelope;
      envelope = older;
    }
    return newer;
  }
}
