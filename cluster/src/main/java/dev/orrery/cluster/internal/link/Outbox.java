package dev.orrery.cluster.internal.link;

import dev.orrery.Reason;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.network.Parcel;
import io.netty.util.internal.PlatformDependent;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Parcels on their way from any thread to the link's, which alone calls all but {@link #offer}. */
final class Outbox {
  /** Charged on top of each parcel's bytes, so that the bound also holds for tiny ones. */
  static final int PARCEL_OVERHEAD_BYTES = 64;

  /** The node's budget is charged in steps of 64 KiB, so that few parcels touch it. */
  private static final int STEP_SHIFT = 16;

  /** Each link may queue this much whatever the budget, so a stalled one starves no other. */
  private static final int ASSURED_BYTES = 256 * 1024;

  // JCTools' chunked array queue, as Netty ships it: no lock, and no node for each element.
  private final Queue<Parcel> queue = PlatformDependent.newMpscQueue();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final AtomicBoolean readerAwake = new AtomicBoolean();
  private final NodeId peer;
  private final long limitBytes;
  private final Budget.Account account;
  private final Runnable wakeReader;
  private volatile @Nullable String refusal;
  private volatile boolean retired;

  Outbox(NodeId peer, long limitBytes, Budget.Account account, Runnable wakeReader) {
    this.peer = peer;
    this.limitBytes = limitBytes;
    this.account = account;
    this.wakeReader = wakeReader;
  }

  void offer(Parcel parcel) {
    int size = parcel.size();
    long queued = queuedBytes.get();
    String refused = refusal;
    if (refused != null) {
      parcel.lost(Reason.UNREACHABLE, false, refused);
    } else if (size > Records.MAX_BYTES) {
      parcel.lost(Reason.TOO_LARGE, false, "it has " + size + " bytes, and the limit is 16 MiB");
    } else if (queued >= limitBytes && parcel.refusable()) {
      parcel.lost(
          Reason.LINK_FULL,
          false,
          "the link to "
              + peer
              + " is full: use send and await it, or raise orrery.cluster.link.outbox");
    } else if (queued >= ASSURED_BYTES && account.room() <= 0 && parcel.refusable()) {
      parcel.lost(
          Reason.LINK_FULL,
          false,
          "this node's links are full: use send and await it, or raise the heap or "
              + Budget.SETTING);
    } else {
      queue.add(parcel);
      // After the add, as its fence: the queue publishes a new chunk without one, so the reads
      // below could pass it, and see a reader awake that then finds the queue empty.
      count(size + PARCEL_OVERHEAD_BYTES);
      if (retired) {
        // The reader's last look may have come before the add.
        discard();
      } else {
        wake();
      }
    }
  }

  /** The next parcel, which counts as queued until it is {@linkplain #release released}. */
  @Nullable Parcel poll() {
    return queue.poll();
  }

  void release(long bytes) {
    count(-bytes);
  }

  /** Asks to be woken for the next parcel. Until this is called, writers wake nobody. */
  void rest() {
    readerAwake.set(false);
    // A writer that added before the line above saw the reader awake.
    if (!queue.isEmpty()) {
      wake();
    }
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  long queuedBytes() {
    // A parcel may be released just before its writer has counted it.
    return Math.max(0, queuedBytes.get());
  }

  void open() {
    refusal = null;
  }

  /** Fails parcels at once from now on. Those already queued wait for {@link #discard}. */
  void refuse(String why) {
    refusal = why;
  }

  /** Fails what is queued, for the reason given to {@link #refuse}. */
  synchronized void discard() {
    String why = refusal;
    if (why == null) {
      return;
    }
    for (Parcel parcel = queue.poll(); parcel != null; parcel = queue.poll()) {
      release(parcel.size() + PARCEL_OVERHEAD_BYTES);
      parcel.lost(Reason.UNREACHABLE, false, why);
    }
  }

  /** Says that a refusing outbox will have no reader again. */
  void retire() {
    retired = true;
    discard();
  }

  private void count(long change) {
    long after = queuedBytes.addAndGet(change);
    long steps = (after >> STEP_SHIFT) - ((after - change) >> STEP_SHIFT);
    if (steps != 0) {
      account.take(steps << STEP_SHIFT);
    }
  }

  private void wake() {
    if (!readerAwake.get() && readerAwake.compareAndSet(false, true)) {
      wakeReader.run();
    }
  }
}
