package dev.orrery.internal.dispatch;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One pause of the thread that made it, which any thread ends with {@link #run}. */
public final class Wait implements Runnable {
  private static final int NEW = 0;
  private static final int PARKED = 1;

  /** Somebody has taken it on to wake the thread. */
  private static final int ENDING = 2;

  private static final int OVER = 3;
  private static final VarHandle STATE = Fields.find(MethodHandles.lookup(), "state", int.class);

  private final Thread thread = Thread.currentThread();
  private final Activity activity;
  private volatile int state;

  /** The line in which this wait came first, if it did. Written before it is over. */
  private @Nullable Wakeups leads;

  /** Belongs to {@link Wakeups}. */
  @Nullable Wait neighbour;

  Wait(Activity activity) {
    this.activity = activity;
  }

  /** Ends the wait, also before it has begun. */
  @Override
  public void run() {
    // Counted first, so that the node never looks idle while the thread is waking.
    activity.begin();
    boolean early = state == NEW && STATE.compareAndSet(this, NEW, OVER);
    if (early || !STATE.compareAndSet(this, PARKED, ENDING)) {
      activity.end();
    } else if (!thread.isVirtual() || !(Thread.currentThread() instanceof Worker worker)) {
      wake();
    } else if (worker.pool.wakeups.join(this)) {
      leads = worker.pool.wakeups;
      wake();
    }
  }

  /** Parks until the wait is over. An interrupt ends it if asked to, and stays set either way. */
  void park(boolean interruptible) {
    if (!STATE.compareAndSet(this, NEW, PARKED)) {
      return;
    }
    activity.end();
    boolean interrupted = false;
    while (state != OVER) {
      activity.machine().park(this, Machine.FOREVER);
      interrupted |= Thread.interrupted();
      if (interrupted && interruptible) {
        run();
      }
    }
    if (leads != null) {
      leads.wakeAll();
    }
    if (interrupted) {
      thread.interrupt();
    }
  }

  void wake() {
    if (state != OVER) {
      state = OVER;
      activity.machine().unpark(thread);
    }
  }
}
