package dev.orrery.internal.dispatch;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A worker's lasting turn, with the work that waits for it: the run-next slot and a queue. */
final class WorkerTurn extends Turn {
  private static final VarHandle NEXT = Fields.find(MethodHandles.lookup(), "next", Job.class);
  private static final VarHandle COUNT = countOfTurn();

  final RunQueue queue = new RunQueue();
  private volatile @Nullable Job next;

  /** How many jobs this streak has displaced from the slot into the queue. For its own worker. */
  int displaced;

  /** Keeps the next worker's turn off the cache lines that this one writes at every turn. */
  @SuppressWarnings("unused")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8, pad9, pad10, pad11;

  WorkerTurn(Activity activity) {
    super(Kind.BRIEF, activity);
  }

  /** Fills the slot, and returns the job that was in it. Only for the turn's own worker. */
  @Nullable Job putNext(Job woken) {
    if (next == null) {
      NEXT.setRelease(this, woken);
      return null;
    }
    return (Job) NEXT.getAndSet(this, woken);
  }

  /** Empties the slot. For any worker. */
  @Nullable Job takeNext() {
    return next == null ? null : (Job) NEXT.getAndSet(this, (Job) null);
  }

  /** The job with which a streak goes on, while its data is still in this core's cache. */
  @Nullable Job takeWoken() {
    Job job = takeNext();
    if (job != null || displaced == 0) {
      return job;
    }
    displaced--;
    return queue.pollNewest();
  }

  @Override
  public boolean hasTimeToSpare() {
    return next == null && queue.size() == 0;
  }

  boolean hasNext() {
    return next != null;
  }

  /** The count as another worker must read it in a loop. */
  int observeCount() {
    return (int) COUNT.getOpaque((Turn) this);
  }

  private static VarHandle countOfTurn() {
    return Fields.find(MethodHandles.lookup().in(Turn.class), "count", int.class);
  }
}
