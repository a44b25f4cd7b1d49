package dev.orrery.internal.net;

import dev.orrery.Reason;
import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.limit.Shares.Share;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Weight;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Intake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Counts the bytes in a writer's mailbox, which itself counts only frames. A {@code send} waits
 * until few enough of them are ahead of it. For any thread.
 */
final class Backlog implements Intake {
  private final Resident<?> writer;
  private final Share share;
  private final Limits limits;

  // Guarded by this. The two totals only rise.
  private final Queue<Sender> waiting = new ArrayDeque<>();
  private long entered;
  private long left;
  private boolean closed;

  Backlog(Resident<?> writer, Share share, Limits limits) {
    this.writer = writer;
    this.share = share;
    this.limits = limits;
  }

  @Override
  public void take(Envelope envelope, Consumer<Envelope> mailbox) {
    if (share.isClosed()) { // Nothing would count it, and the writer may not have stopped yet.
      writer.refuse(envelope, Reason.STOPPED, "its connection has ended");
      return;
    }
    Caller caller = Letter.sender(envelope);
    synchronized (this) { // Frames must enter the mailbox in the order in which they are counted.
      if (closed || (caller == null && writer.backlog() >= limits.unsentFrames())) {
        mailbox.accept(envelope); // To be refused.
        return;
      }
      Letter letter = Letter.of(envelope);
      long dueAt = entered - (share.isTight() ? Shares.SMALL_BYTES : limits.unsentBytes());
      if (caller != null && dueAt > left) {
        Sender sender = new Sender(caller, dueAt);
        waiting.add(sender);
        letter.sentBy(sender);
      }
      long bytes = Weight.of(envelope);
      entered += bytes;
      share.add(bytes);
      long end = entered;
      mailbox.accept(
          letter.adapted(new Letter.Adaptation(writer.protocol(), frame -> taken(frame, end))));
    }
  }

  /** The writer has stopped, and its mailbox fails the senders that wait. */
  synchronized void close() {
    closed = true;
    waiting.clear();
    share.add(left - entered);
    left = entered;
  }

  /**
   * In the writer's turn. It also counts the frames before this one that never came to be taken.
   */
  private Object taken(Object frame, long end) {
    List<Sender> due = new ArrayList<>(0);
    synchronized (this) {
      share.add(left - end);
      left = end;
      while (!waiting.isEmpty() && waiting.peek().dueAt <= left) {
        due.add(waiting.remove());
      }
    }
    due.forEach(Sender::admit);
    return frame;
  }

  /** Is admitted once both the mailbox and the count of bytes have let it pass. */
  private static final class Sender implements Caller {
    final long dueAt;
    private final Caller caller;
    private final AtomicInteger barriers = new AtomicInteger(2);

    Sender(Caller caller, long dueAt) {
      this.caller = caller;
      this.dueAt = dueAt;
    }

    @Override
    public void admit() {
      if (barriers.decrementAndGet() == 0) {
        caller.admit();
      }
    }

    @Override
    public void abort(Failure failure) {
      caller.abort(failure);
    }

    @Override
    public boolean isDone() {
      return caller.isDone();
    }
  }
}
