package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import java.util.ArrayDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait ahead of a service's mailbox, and count against its capacity: those that an
 * entity's last instance left, and those that came while it could not start. Taking them out of the
 * mailbox is what lets a call among them fail with the cause, while the others wait on. For the
 * service's own turns, unless a method says otherwise.
 */
final class Held {
  /** A call fails this much before its timeout would, so that a remote caller hears the cause. */
  private static final long NOTICE_NANOS = 100_000_000;

  /** The message being handled, if it came from here or the stash. The monitor reads it. */
  @Nullable Envelope inHand;

  private final Cell<?> cell;
  private final Semaphore outageBuffer;
  private @Nullable ArrayDeque<Envelope> messages;
  private volatile int size;

  /** How many of the newest messages include all the calls. */
  private int sinceFirstCall;

  private boolean hasSignals;
  private int takenFromBuffer;
  private volatile @Nullable Failure failure;
  private long retryAt;

  /** The buffer has a permit for each message that may yet wait out an outage on this node. */
  Held(Cell<?> cell, Semaphore outageBuffer) {
    this.cell = cell;
    this.outageBuffer = outageBuffer;
  }

  /** Before the service's first turn. */
  void inherit(ArrayDeque<Envelope> left) {
    messages = left;
    size = left.size();
    sinceFirstCall = size;
    cell.mark(Flags.HELD);
  }

  /** Returns a message that was taken and not handled. */
  void putBack(Envelope envelope) {
    queue().addFirst(envelope);
    size = queue().size();
    sinceFirstCall = size;
    cell.mark(Flags.HELD);
  }

  /** A start failed, and the next attempt is at that time. An outage's reason is NOT_STORED. */
  void startFailed(Failure why, long nextAttempt) {
    failure = why;
    retryAt = nextAttempt;
    cell.mark(Flags.HELD);
    takeArrivals();
    ArrayDeque<Envelope> newest = new ArrayDeque<>();
    for (int left = Math.min(sinceFirstCall, size); left > 0; left--) {
      newest.addFirst(queue().removeLast());
    }
    sinceFirstCall = 0;
    for (Envelope envelope : newest) {
      Caller asker = Letter.asker(envelope);
      if (asker != null && (isOutage(why) || wouldTimeOut(asker))) {
        refuseCall(envelope, why);
      } else {
        add(envelope, why);
      }
    }
    size = queue().size();
  }

  /** While the service cannot start: moves what has come out of the mailbox. */
  void takeArrivals() {
    Failure why = failure;
    if (why == null) {
      return;
    }
    for (int left = cell.backlog() - size; left > 0; left--) {
      // Counted first, so that a sender never sees room that is not there.
      size = queue().size() + 1;
      Envelope envelope = requireNonNull(cell.pollToKeep());
      Caller asker = Letter.asker(envelope);
      if (asker != null && !isOutage(why) && wouldTimeOut(asker)) {
        refuseCall(envelope, why);
      } else if (asker != null || !isOutage(why) || mayWait(envelope)) {
        add(envelope, why);
      } else {
        String detail = why.detail() + "; too many messages wait, see orrery.node.outage-buffer";
        cell.refuse(envelope, Reason.NOT_STORED, detail);
      }
      size = queue().size();
    }
    cell.admitSenders();
  }

  /** The service is about to start, or has stopped. */
  void release() {
    failure = null;
    outageBuffer.release(takenFromBuffer);
    takenFromBuffer = 0;
  }

  /** The oldest message; with none, the service is rid of its flag. */
  @Nullable Envelope next() {
    Envelope next = queue().poll();
    size = queue().size();
    Caller sender = next == null ? null : Letter.sender(next);
    if (next == null) {
      messages = null;
      sinceFirstCall = 0;
      cell.lower(Flags.HELD);
    } else if (sender != null) {
      sender.admit();
    }
    return next;
  }

  /** At the service's end: all that is held, but for its signals, which no other can open. */
  ArrayDeque<Envelope> handOver() {
    if (hasSignals) {
      queue().stream().filter(Signal.class::isInstance).forEach(each -> ((Signal) each).dropped());
      queue().removeIf(Signal.class::isInstance);
    }
    return queue();
  }

  private ArrayDeque<Envelope> queue() {
    if (messages == null) {
      messages = new ArrayDeque<>();
    }
    return messages;
  }

  boolean hasCalls() {
    return sinceFirstCall > 0;
  }

  /** For any thread. */
  int size() {
    return size;
  }

  /** Whether the service should look at each message as it comes. For any thread. */
  boolean isFailing() {
    return failure != null;
  }

  /** Whether a sender is to wait until the service has started. For any thread. */
  boolean stopsSenders() {
    Failure why = failure;
    return why != null && isOutage(why) && outageBuffer.availablePermits() == 0;
  }

  private boolean mayWait(Envelope envelope) {
    Caller sender = Letter.sender(envelope);
    // A sender that still waits is what bounds its message.
    if (envelope instanceof Signal || (sender != null && !sender.isDone())) {
      return true;
    }
    boolean fits = outageBuffer.tryAcquire();
    takenFromBuffer += fits ? 1 : 0;
    return fits;
  }

  private void add(Envelope envelope, Failure why) {
    queue().add(envelope);
    hasSignals |= envelope instanceof Signal;
    Caller asker = Letter.asker(envelope);
    if (asker != null) {
      asker.delayedBy(why.detail());
    }
    sinceFirstCall += asker != null || sinceFirstCall > 0 ? 1 : 0;
  }

  private boolean wouldTimeOut(Caller asker) {
    return asker.endsBy(retryAt + NOTICE_NANOS);
  }

  private void refuseCall(Envelope call, Failure why) {
    cell.refuse(call, why.as(Reason.FAILED));
  }

  private static boolean isOutage(Failure why) {
    return why.reason() == Reason.NOT_STORED;
  }
}
