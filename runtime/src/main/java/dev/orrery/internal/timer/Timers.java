package dev.orrery.internal.timer;

import dev.orrery.internal.limit.Health;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's timers, spread over several wheels so that threads rarely meet at a lock. Any thread may
 * start and cancel; one at a time fires. Times are nanoseconds since this object was made.
 */
public final class Timers {
  /** About 146 years: longer delays are cut to it, so that sums cannot overflow. */
  private static final long MAX_DELAY_NANOS = Long.MAX_VALUE / 2;

  private static final int MAX_STRIPES = 64;

  private final LongSupplier clock;
  private final long origin;
  private final long tickNanos;
  private final TimerWheel[] wheels;
  private final boolean gathers;
  private final Set<Burst> bursts = ConcurrentHashMap.newKeySet();

  /** The tick that the timer thread sleeps until; a timer due before it must wake that thread. */
  private volatile long wakeTick = TimerWheel.NEVER;

  private volatile Runnable wake = () -> {};
  private volatile boolean closed;

  /** Timers on a time that a test moves, where each is due exactly when it was asked to be. */
  public static Timers exact(LongSupplier nanoClock, Duration tick) {
    return new Timers(nanoClock, tick, 1, false);
  }

  /** Timers on real time, for about that many threads at once. */
  public static Timers real(LongSupplier nanoClock, Duration tick, int threads) {
    return new Timers(nanoClock, tick, threads, true);
  }

  private Timers(LongSupplier nanoClock, Duration tick, int threads, boolean gathers) {
    this.gathers = gathers;
    clock = nanoClock;
    origin = nanoClock.getAsLong();
    tickNanos = nanos(tick);
    wheels = new TimerWheel[Math.min(MAX_STRIPES, Integer.highestOneBit(2 * threads - 1))];
    Arrays.setAll(wheels, i -> new TimerWheel(0));
  }

  /** A duration as a delay that is safe to add to {@link #now}. */
  public static long nanos(Duration delay) {
    return Math.clamp(TimeUnit.NANOSECONDS.convert(delay), 0, MAX_DELAY_NANOS);
  }

  public long now() {
    return clock.getAsLong() - origin;
  }

  /**
   * Starts a timer that is not running. It never fires before the deadline.
   *
   * @param owner timers with the same owner fire in the order of their deadlines
   */
  public void start(Timer timer, long deadline, long owner) {
    long expiryTick = Math.ceilDiv(deadline, tickNanos);
    int stripe = (int) owner & (wheels.length - 1);
    TimerWheel wheel = wheels[stripe];
    wheel.lock();
    boolean open = !closed;
    if (open) {
      timer.stripe = (byte) stripe;
      wheel.add(timer, expiryTick);
    }
    wheel.unlock();
    if (!open) {
      timer.abandon();
    } else if (expiryTick < wakeTick) {
      wakeTick = expiryTick;
      wake.run();
    }
  }

  /** Frees a timer whose start has returned. One that is just falling due may still fire. */
  public void cancel(Timer timer) {
    TimerWheel wheel = wheels[timer.stripe];
    wheel.lock();
    wheel.remove(timer);
    wheel.unlock();
  }

  boolean gathers() {
    return gathers;
  }

  long tickNanos() {
    return tickNanos;
  }

  /** An empty burst, which is sealed at the next tick. */
  Burst newBurst(long owner, long earliestStart) {
    Burst burst = new Burst(this, owner, earliestStart);
    bursts.add(burst);
    start(burst, now() + 1, owner);
    return burst;
  }

  void forget(Burst burst) {
    cancel(burst);
    bursts.remove(burst);
  }

  /** Fires every timer that is due. */
  public void fireDue() {
    long nowTick = now() / tickNanos;
    for (TimerWheel wheel : wheels) {
      for (Timer due; (due = locked(wheel, w -> w.poll(nowTick))) != null; ) {
        fire(due);
      }
    }
  }

  /** The timer has left its wheel, so with a full heap this waits and tries it again. */
  private static void fire(Timer due) {
    while (true) {
      try {
        due.expire();
        return;
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      }
    }
  }

  /** The time before which nothing is due; {@link Long#MAX_VALUE} with no timers. */
  public long nextDeadline() {
    long tick = nextTick();
    return tick > Long.MAX_VALUE / tickNanos ? Long.MAX_VALUE : tick * tickNanos;
  }

  /** How many timers are running. */
  public int pending() {
    return Arrays.stream(wheels).mapToInt(wheel -> locked(wheel, TimerWheel::size)).sum()
        + bursts.stream().mapToInt(burst -> burst.size() - 1).sum();
  }

  /** The timer thread's whole work: it sleeps until something is due, and ends at close. */
  public void run() {
    Thread thread = Thread.currentThread();
    wake = () -> LockSupport.unpark(thread);
    while (!closed) {
      long promised = wakeTick;
      wakeTick = 0;
      fireDue();
      // From here every start wakes this thread, so none is missed between the look and the sleep.
      wakeTick = TimerWheel.NEVER;
      long deadline = nextDeadline();
      // The timer that woke this thread has often been cancelled by now, as a call's timeout is.
      // Keeping its time spares each of the next ones from waking the thread again.
      if (promised > now() / tickNanos && promised < deadline / tickNanos) {
        deadline = promised * tickNanos;
      }
      wakeTick = deadline / tickNanos;
      LockSupport.parkNanos(this, deadline - now());
    }
  }

  /** In place of the timer thread: a simulation, which runs a task after so many nanoseconds. */
  public void runOn(ObjLongConsumer<Runnable> simulation) {
    wake =
        () -> {
          long tick = wakeTick;
          if (!closed && tick != TimerWheel.NEVER) {
            simulation.accept(() -> fireUnlessReplaced(tick), tick * tickNanos - now());
          }
        };
    wake.run();
  }

  private void fireUnlessReplaced(long tick) {
    if (wakeTick == tick) {
      wakeTick = 0;
      fireDue();
      wakeTick = nextTick();
      wake.run();
    }
  }

  /** Abandons every timer, and each one that is started later. */
  public void close() {
    closed = true;
    wake.run();
    for (TimerWheel wheel : wheels) {
      for (Timer left; (left = locked(wheel, TimerWheel::pollAny)) != null; ) {
        left.abandon();
      }
    }
  }

  private long nextTick() {
    long next = TimerWheel.NEVER;
    for (TimerWheel wheel : wheels) {
      next = Math.min(next, locked(wheel, TimerWheel::nextTick));
    }
    return next;
  }

  private static <T extends @Nullable Object> T locked(
      TimerWheel wheel, Function<TimerWheel, T> action) {
    wheel.lock();
    try {
      return action.apply(wheel);
    } finally {
      wheel.unlock();
    }
  }
}
