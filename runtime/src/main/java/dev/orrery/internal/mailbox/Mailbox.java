package dev.orrery.internal.mailbox;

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

  private volatile Mark head = STARTING;

  /** The envelope that was taken last; the private list follows it. */
  private @Nullable Envelope cursor;

  private int taken;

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
    Envelope last = cursor;
    Envelope next = last == null ? null : last.link;
    if (next == null) {
      next = reverse(head, taken);
      if (next == null) {
        return null;
      }
    }
    cursor = next;
    TAKEN.setRelease(this, next.number);
    return next;
  }

  /** As {@link #poll}, for an envelope that will be kept, and so must not keep later ones alive. */
  public final @Nullable Envelope pollToKeep() {
    Envelope kept = poll();
    if (kept != null) {
      Envelope standIn = new Envelope("kept");
      standIn.link = kept.link;
      kept.link = null;
      cursor = standIn;
    }
    return kept;
  }

  /** The number of the newest envelope, while the mailbox is open. For any thread. */
  public final int given() {
    return head.number;
  }

  /** Whether the reader has taken all of its last batch, and has not rested since. */
  public final boolean isBetweenBatches() {
    Envelope last = cursor;
    return last != null && last.link == null;
  }

  /** Gives up reading, unless an envelope has come since {@link #poll} found none. */
  public final boolean rest() {
    Mark last = head;
    if (last.number != taken) {
      return false;
    }
    cursor = null;
    return HEAD.compareAndSet(this, last, new Mark(taken));
  }

  /** Refuses all later envelopes, and hands over those that are left. For the reader. */
  public final void close(Consumer<Envelope> left) {
    Mark last = (Mark) HEAD.getAndSet(this, CLOSED);
    if (last == CLOSED) {
      return;
    }
    int handed = taken;
    for (Envelope e = cursor == null ? null : cursor.link; e != null; e = e.link) {
      handed = e.number;
      left.accept(e);
    }
    cursor = null;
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
    return (int) TAKEN.getAcquire(this);
  }

  /** Whether a reader is at work or has been asked for. For any thread. */
  public final boolean hasReader() {
    return head instanceof Envelope;
  }

  /** The envelope being handled. Other threads than the reader get a recent answer. */
  public final @Nullable Envelope current() {
    return cursor;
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
