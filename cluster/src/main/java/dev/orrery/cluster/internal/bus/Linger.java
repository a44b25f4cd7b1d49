package dev.orrery.cluster.internal.bus;

import dev.orrery.cluster.internal.link.Links;
import dev.orrery.internal.dispatch.Backoff;

/**
 * Has the links' thread wait a moment where that saves a wake-up, and rarely where it does not. The
 * answer to a small frame is often ready sooner than a thread that has gone to sleep could wake.
 */
final class Linger {
  private static final long NANOS = 40_000;

  /** Beside a thread that never rests, a yield gives away a whole time slice. */
  private static final long LONGEST_YIELD_NANOS = 500_000;

  /** A larger frame is one of a stream, whose next should not wait. */
  private static final int SMALL_FRAME_BYTES = 512;

  private final Backoff waiting = new Backoff();
  private final Backoff givingWay = new Backoff();
  private volatile boolean hasTask;

  /** A task was given to the links' thread. For any thread. */
  void taskGiven() {
    hasTask = true;
  }

  /** Before a task: waking this thread may have displaced a sender that has more for the frame. */
  @SuppressWarnings("ThreadPriorityCheck")
  void beforeTask() {
    if (givingWay.isDue()) {
      long start = System.nanoTime();
      Thread.yield();
      givingWay.note(System.nanoTime() - start < LONGEST_YIELD_NANOS);
    }
    hasTask = false;
  }

  /** Returns once there is a task, or the moment is over. For the links' thread. */
  @SuppressWarnings("ThreadPriorityCheck") // The thread that has the answer may need this core.
  void after(byte[] frame) {
    if (hasTask
        || frame.length > SMALL_FRAME_BYTES
        || !Links.hasRecords(frame)
        || !waiting.isDue()) {
      return;
    }
    long start = System.nanoTime();
    long waited = 0;
    while (!hasTask && waited < NANOS) {
      Thread.yield();
      waited = System.nanoTime() - start;
    }
    waiting.note(hasTask && waited < LONGEST_YIELD_NANOS);
  }
}
