package dev.orrery.internal.dispatch;

import dev.orrery.internal.lock.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** One pause of the thread that made it, which any thread ends with {@link #run}. */
public final class Wait implements Runnable {
  private static final int PARKED = 1;
  private static final int OVER = 2;
  private static final VarHandle STATE = Fields.find(MethodHandles.lookup(), "state", int.class);

  private final Thread thread = Thread.currentThread();
  private final Activity activity;
  private volatile int state;

  Wait(Activity activity) {
    this.activity = activity;
  }

  /** Ends the wait, also before it has begun. */
  @Override
  public void run() {
    // Counted first, so that the node never looks idle while the thread is waking.
    activity.begin();
    if ((int) STATE.getAndSet(this, OVER) == PARKED) {
      activity.machine().unpark(thread);
    } else {
      activity.end();
    }
  }

  /** Parks until the wait is over. An interrupt ends it if asked to, and stays set either way. */
  void park(boolean interruptible) {
    if (!STATE.compareAndSet(this, 0, PARKED)) {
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
    if (interrupted) {
      thread.interrupt();
    }
  }
}
