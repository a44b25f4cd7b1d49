package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.dispatch.ProcessEnded;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the timeline's events one at a time, on virtual threads that may block.
 *
 * <p>One thread holds the baton: the test's between runs, and otherwise a virtual thread that takes
 * events from the timeline. If a task blocks, its thread passes the baton to a spare one, which
 * takes the events from there. The event that wakes the task passes it back, and makes its own
 * thread a spare. So only a task that really blocks costs a change of threads, and nothing depends
 * on how the JVM schedules them.
 */
final class Scheduler {
  private static final ThreadFactory THREADS =
      Thread.ofVirtual()
          .name("orrery-test-cluster")
          .inheritInheritableThreadLocals(false)
          .factory();
  private static final Duration LOOK = Duration.ofMillis(100);

  private final Timeline time;
  private final Duration patience;
  private final Deque<Thread> spares = new ArrayDeque<>();
  private final Map<Thread, Sleeper> sleepers = new LinkedHashMap<>();

  private volatile Thread holder = Thread.currentThread();
  private volatile boolean running;
  private volatile boolean closed;
  private volatile @Nullable Throwable failure;
  private Thread test = holder;
  private BooleanSupplier goal = () -> true;
  private long limitNanos;
  private long steps;

  /** The process whose task is running; null for the test and for the simulation's own events. */
  @Nullable SimMachine current;

  Scheduler(Timeline time, Duration patience) {
    this.time = time;
    this.patience = patience;
  }

  /** Lets the calling thread be the test's, unless it is in a task. */
  void enter() {
    if (!running) {
      test = Thread.currentThread();
      holder = test;
    } else if (!mayAct()) {
      throw new IllegalStateException("A test cluster is for one thread at a time");
    }
  }

  /** Whether the calling thread holds the baton. If it is a stranger, the run fails. */
  boolean mayAct() {
    if (holder == Thread.currentThread()) {
      return !closed;
    }
    if (!closed) {
      fail(
          new AssertionError(
              ("Thread '%s' is not the test's and not the cluster's, but used a member. No seed can"
                      + " replay that: use context.fork, a service or the test's thread instead")
                  .formatted(Thread.currentThread().getName())));
    }
    return false;
  }

  boolean isInTask() {
    return running && holder == Thread.currentThread();
  }

  /** Ends the run after the present task. Only the first failure counts. For any thread. */
  synchronized void fail(Throwable cause) {
    if (failure == null && !closed) {
      failure = cause;
    }
  }

  @Nullable Throwable failure() {
    return failure;
  }

  /** Runs events until the goal is reached, the limit has come or the run has failed. */
  void run(BooleanSupplier reached, long limit) {
    if (running) {
      throw new IllegalStateException("Only the test's thread can move a test cluster's time");
    }
    if (failure == null && !reached.getAsBoolean()) {
      goal = reached;
      limitNanos = limit;
      running = true;
      passToSpare();
      watch();
    }
  }

  /** The calling thread's place for a wake-up. */
  Sleeper sleeper() {
    return sleepers.computeIfAbsent(Thread.currentThread(), Sleeper::new);
  }

  Sleeper sleeper(Thread thread) {
    return sleepers.computeIfAbsent(thread, Sleeper::new);
  }

  List<Sleeper> parked() {
    return sleepers.values().stream().filter(Sleeper::isParked).toList();
  }

  /** Blocks the running task until an event {@linkplain #resume resumes} it. */
  void block() {
    SimMachine own = current;
    current = null;
    passToSpare();
    awaitBaton();
    current = own;
  }

  /** For an event, as the last thing that it does. */
  void resume(Thread blocked) {
    spares.push(Thread.currentThread());
    pass(blocked);
    awaitBaton();
  }

  /** Unwinds the tasks that are blocked, and ends every thread. */
  void close() {
    closed = true;
    if (running) {
      // A task is stuck with the baton, so the other threads cannot be given it.
      return;
    }
    List<Thread> left = new ArrayList<>(spares);
    parked().forEach(sleeper -> left.add(sleeper.thread));
    spares.clear();
    spares.addAll(left);
    if (!spares.isEmpty()) {
      running = true;
      pass(spares.pop());
      watch();
    }
  }

  boolean isClosed() {
    return closed;
  }

  private void takeEvents() {
    awaitBaton();
    while (!closed) {
      try {
        Runnable event = failure != null || goal.getAsBoolean() ? null : time.next(limitNanos);
        if (event == null) {
          running = false;
          resume(test);
        } else {
          steps++;
          event.run();
        }
      } catch (ProcessEnded unwound) {
        break;
      } catch (Throwable e) {
        fail(e);
      }
      current = null;
      // An interrupt that a task left set is not for the next one.
      Thread.interrupted();
    }
    Thread next = spares.poll();
    running = next != null;
    pass(next != null ? next : test);
  }

  private void passToSpare() {
    Thread spare = spares.poll();
    if (spare != null) {
      pass(spare);
    } else {
      Thread fresh = THREADS.newThread(this::takeEvents);
      holder = fresh;
      fresh.start();
    }
  }

  private void pass(Thread next) {
    holder = next;
    LockSupport.unpark(next);
  }

  private void awaitBaton() {
    Thread self = Thread.currentThread();
    boolean interrupted = false;
    while (holder != self) {
      LockSupport.park(this);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      self.interrupt();
    }
  }

  /** The test's wait for the baton. It counts looks, so a pause of the whole JVM counts as one. */
  private void watch() {
    long stepsSeen = -1;
    long looks = 0;
    boolean interrupted = false;
    while (holder != test) {
      LockSupport.parkNanos(this, LOOK.toNanos());
      if (Thread.interrupted()) {
        interrupted = true;
        fail(new AssertionError("The test's thread was interrupted"));
      }
      looks = steps == stepsSeen ? looks + 1 : 0;
      stepsSeen = steps;
      if (looks > patience.dividedBy(LOOK) && !isDebugged()) {
        fail(stuck());
        break;
      }
    }
    if (interrupted) {
      test.interrupt();
    }
  }

  private AssertionError stuck() {
    SimMachine culprit = current;
    AssertionError stuck =
        new AssertionError(
            ("A task%s has run for %d ms of real time (orrery.testkit.patience), and nothing else"
                    + " can run meanwhile. It loops, or blocks outside Orrery, as on a lock, a latch"
                    + " or a future: use call, context.await or context.sleep. This is its stack")
                .formatted(culprit == null ? "" : " on " + culprit, patience.toMillis()));
    stuck.setStackTrace(holder.getStackTrace());
    return stuck;
  }

  /** A thread at a breakpoint is not stuck. */
  private static boolean isDebugged() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(argument -> argument.contains("jdwp"));
  }
}
