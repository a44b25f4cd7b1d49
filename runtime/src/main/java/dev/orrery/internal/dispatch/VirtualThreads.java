package dev.orrery.internal.dispatch;

import dev.orrery.internal.limit.Health;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Starts the virtual threads that services run on, and keeps them from starving the JVM's others.
 *
 * <p>The JDK's scheduler prefers what a virtual thread has started to all that comes from outside.
 * So as many busy services as cores would keep every other virtual thread from running, even though
 * their turns end. The monitor therefore sends a probe through the scheduler. If that has not run
 * by its next tick, new turns wait here until it has, which empties the scheduler.
 */
final class VirtualThreads implements Executor {
  /** The application's own threads may be what keeps the probe waiting. */
  private static final int MOST_TICKS_HELD = 12;

  private final Machine machine;
  private final String name;
  private final Queue<Runnable> held = new ConcurrentLinkedQueue<>();
  private volatile boolean holding;
  private volatile boolean probing;
  private volatile boolean used;
  private int ticksHeld;

  VirtualThreads(Machine machine, String name) {
    this.machine = machine;
    this.name = name;
  }

  /** For any thread. With a full heap it waits, since the task's service has no other hope. */
  @Override
  public void execute(Runnable task) {
    if (!used) {
      used = true;
    }
    while (true) {
      try {
        if (!holding) {
          machine.startVirtual(name, task);
          return;
        }
        held.add(task);
        break;
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      }
    }
    if (!holding) {
      startHeld();
    }
  }

  /** For the monitor, which this unparks when it should come again early. False if it holds. */
  boolean tick() {
    if (holding) {
      if (!probing || ++ticksHeld > MOST_TICKS_HELD) {
        release();
      }
    } else if (probing) {
      ticksHeld = 0;
      holding = true;
    } else if (used) {
      used = false;
      Thread monitor = Thread.currentThread();
      probing = true;
      try {
        machine.startVirtual(name, () -> probeRan(monitor));
      } catch (OutOfMemoryError e) {
        probing = false;
      }
    }
    return !holding;
  }

  void release() {
    holding = false;
    startHeld();
  }

  private void probeRan(Thread monitor) {
    probing = false;
    if (holding) {
      machine.unpark(monitor);
    }
  }

  private void startHeld() {
    for (Runnable task; !holding && (task = held.poll()) != null; ) {
      execute(task);
    }
  }
}
