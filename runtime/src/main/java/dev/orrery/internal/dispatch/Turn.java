package dev.orrery.internal.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * What one of the node's threads is doing. Only that thread writes it; the monitor reads it without
 * synchronization, and any thread may {@link #cancel} it.
 */
public class Turn {
  private static final ThreadLocal<@Nullable Turn> CURRENT = new ThreadLocal<>();

  /** What the thread may do. */
  public enum Kind {
    /** A worker or an event loop, which must not block. */
    BRIEF,
    /** A channel thread. */
    THREAD,
    /** A virtual thread of its own. */
    TASK
  }

  private final Kind kind;
  private final Activity activity;
  @Nullable Thread thread;
  @Nullable Job job;

  /** Goes up with each turn, and after each wait. */
  int count;

  long handled;

  private int slice;
  private @Nullable Baton baton;
  private @Nullable Object work;
  private volatile @Nullable Wait wait;
  private @Nullable Object waitingFor;
  private volatile boolean cancelled;
  private boolean shielded;
  private boolean defersInterrupt;
  private @Nullable Backoff spinning;

  Turn(Kind kind, Activity activity) {
    this.kind = kind;
    this.activity = activity;
  }

  /** The calling thread's turn; null outside a service or reader. */
  public static @Nullable Turn current() {
    return Thread.currentThread() instanceof Worker worker ? worker.turn : CURRENT.get();
  }

  static void bind(@Nullable Turn turn) {
    CURRENT.set(turn);
  }

  public final Kind kind() {
    return kind;
  }

  public final @Nullable Job job() {
    return job;
  }

  public final @Nullable Thread thread() {
    return thread;
  }

  public final int count() {
    return count;
  }

  public final void addHandled(int messages) {
    handled += messages;
  }

  /** The letter in hand, kept here for the calls that its handler makes. */
  public final @Nullable Object work() {
    return work;
  }

  public final void work(@Nullable Object letter) {
    work = letter;
  }

  /** What the thread is paused for, if it is. */
  public final @Nullable Object waitingFor() {
    return waitingFor;
  }

  /** How this turn's busy waits have gone. */
  public final Backoff spinning() {
    if (spinning == null) {
      spinning = new Backoff();
    }
    return spinning;
  }

  /** Whether this is a worker for which no other job waits. */
  public boolean hasTimeToSpare() {
    return false;
  }

  public final Wait newWait() {
    return new Wait(activity);
  }

  /**
   * Pauses until the wait is over, this turn is cancelled or the thread is interrupted. The
   * service's other tasks run meanwhile.
   *
   * @return false if the job {@linkplain Job#mayResume may not resume}
   */
  public final boolean await(Wait pause, Object reason) {
    waitingFor = reason;
    wait = pause;
    if (!cancelled) {
      releaseBaton();
      pause.park(true);
      acquireBaton();
    }
    wait = null;
    waitingFor = null;
    count++;
    return job == null || job.mayResume(this);
  }

  /** Pauses until the wait is over or this turn is cancelled, and lets no other task run. */
  public final void awaitInTurn(Wait pause, Object reason) {
    waitingFor = reason;
    wait = pause;
    if (!cancelled) {
      pause.park(false);
    }
    wait = null;
    waitingFor = null;
    count++;
  }

  /** Begins a share of time, which ends within a few milliseconds. */
  final void beginSlice() {
    slice = activity.slice();
  }

  public final boolean isSliceOver() {
    return activity.slice() != slice;
  }

  /** Only for the turn's own thread. */
  public final boolean isShielded() {
    return shielded;
  }

  /** Makes this turn pass that baton on when it waits. It must hold it now. */
  public final void carry(Baton held) {
    baton = held;
  }

  public final boolean carriesBaton() {
    return baton != null;
  }

  public final void acquireBaton() {
    if (baton != null) {
      Object reason = waitingFor;
      waitingFor = "its turn";
      Wait granted = newWait();
      baton.request(granted);
      granted.park(false);
      waitingFor = reason;
    }
  }

  public final void releaseBaton() {
    if (baton != null) {
      baton.release();
    }
  }

  public final boolean isCancelled() {
    return cancelled;
  }

  /** Ends this turn's present and future waits, and interrupts its thread if it has its own. */
  public final synchronized void cancel() {
    if (!shielded) {
      cancelled = true;
      Wait pause = wait;
      if (pause != null) {
        pause.run();
      }
      Thread own = thread;
      if (kind == Kind.TASK && !defersInterrupt && own != null && own != Thread.currentThread()) {
        own.interrupt();
        // A simulation does not see the interrupt.
        activity.machine().unpark(own);
      }
    }
  }

  /**
   * Runs work during which a cancellation must not interrupt, as that closes a virtual thread's
   * socket. The interrupt comes afterwards. Only for the turn's own thread.
   */
  public final void withoutInterrupt(Runnable work) {
    boolean wasCancelled = deferInterrupt(true);
    try {
      work.run();
    } finally {
      if (deferInterrupt(false) && !wasCancelled && kind == Kind.TASK) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized boolean deferInterrupt(boolean on) {
    defersInterrupt = on;
    return cancelled;
  }

  /** Takes back a cancellation and, while on, ignores new ones, so that clean-up can wait. */
  public final synchronized void shield(boolean on) {
    shielded = on;
    if (cancelled) {
      cancelled = false;
      Thread.interrupted();
    }
  }
}
