package dev.orrery.internal.dispatch;

import dev.orrery.internal.limit.Health;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The worker threads, each with its own queue. A worker is busy, searching or parked. New work
 * wakes a parked worker only if none is searching, and a searcher that finds work wakes the next,
 * so busy workers write to nothing that they share.
 */
public final class WorkerPool implements Runner {
  /** How many workers may be added to stand in for stuck ones. */
  private static final int MAX_SPARES = 16;

  /** Waking a parked thread takes about this long, so a searcher spins for as long first. */
  private static final long SPIN_NANOS = 50_000;

  final long spinNanos;
  final Health health;
  private final String namePrefix;
  private final Turns turns;
  private final Activity activity;
  private final int size;
  private final int maxWorkers;
  private final AtomicInteger searching = new AtomicInteger();
  private final AtomicReference<@Nullable Worker> watch = new AtomicReference<>();
  private final ArrayDeque<Worker> parked = new ArrayDeque<>();
  private volatile int parkedCount;
  private volatile Worker[] workers = new Worker[0];
  private volatile boolean closed;

  public WorkerPool(String namePrefix, int size, Turns turns) {
    this(namePrefix, size, turns, SPIN_NANOS);
  }

  WorkerPool(String namePrefix, int size, Turns turns, long spinNanos) {
    this.spinNanos = spinNanos;
    this.namePrefix = namePrefix;
    this.size = size;
    this.turns = turns;
    activity = turns.activity();
    health = turns.health();
    maxWorkers = size + MAX_SPARES;
  }

  public void start() {
    for (int i = 0; i < size; i++) {
      addWorker();
    }
  }

  @Override
  public void schedule(Job job) {
    activity.begin();
    Thread thread = Thread.currentThread();
    if (thread instanceof Worker worker && worker.pool == this) {
      Job displaced = worker.turn.putNext(job);
      if (displaced != null) {
        worker.turn.displaced++;
        enqueue(worker.turn, displaced);
      } else if (watch.get() == null) {
        wakeOne();
      }
    } else {
      Worker[] all = workers;
      enqueue(all[(int) (thread.threadId() % all.length)].turn, job);
    }
  }

  @Override
  public void requeue(Job job) {
    activity.begin();
    WorkerTurn turn = ((Worker) Thread.currentThread()).turn;
    turn.displaced = 0; // Or the streak would take this one back.
    turn.queue.add(job);
    if (turn.hasNext() || turn.queue.size() > 1) {
      wakeOne();
    }
  }

  /** Starts one more worker, unless there are too many; says whether it did. */
  public synchronized boolean addWorker() {
    int index = workers.length;
    if (closed || index == maxWorkers) {
      return false;
    }
    Worker worker = new Worker(this, index, maxWorkers, namePrefix + index, activity);
    worker.setDaemon(true);
    Worker[] more = Arrays.copyOf(workers, index + 1);
    more[index] = worker;
    workers = more;
    turns.addWorker(worker.turn);
    worker.start();
    return true;
  }

  public List<Thread> threads() {
    return List.of(workers);
  }

  /** Has each worker end after its present turn. */
  public synchronized void close() {
    closed = true;
    Arrays.stream(workers).forEach(LockSupport::unpark);
  }

  boolean isClosed() {
    return closed;
  }

  Worker[] workers() {
    return workers;
  }

  void enqueue(WorkerTurn turn, Job job) {
    try {
      turn.queue.add(job);
      wakeOne();
    } catch (OutOfMemoryError e) {
      health.fail(e);
    }
  }

  void beginSearch() {
    searching.incrementAndGet();
  }

  /** The last searcher was what kept others from being woken, so it passes the duty on. */
  void endSearch() {
    if (searching.decrementAndGet() == 0 && parkedCount > 0) {
      boolean othersBusy = parkedCount < workers.length - 1;
      if (hasQueuedWork() || (othersBusy && watch.get() == null)) {
        wakeOne();
      }
    }
  }

  boolean hasSpareSearchers() {
    return searching.get() > Math.max(1, workers.length / 2);
  }

  void beginPark(Worker worker) {
    synchronized (parked) {
      worker.parked = true;
      parked.addFirst(worker);
      parkedCount = parked.size();
    }
    searching.decrementAndGet();
    // A job added just now saw this worker searching, and so woke nobody.
    if (hasQueuedWork()) {
      unpark(worker);
    }
  }

  /** Turns a parked worker into a searching one. */
  void unpark(Worker worker) {
    synchronized (parked) {
      if (parked.remove(worker)) {
        parkedCount = parked.size();
        searching.incrementAndGet();
        worker.parked = false;
      }
    }
  }

  boolean isAllParked() {
    return parkedCount == workers.length;
  }

  boolean claimWatch(Worker worker) {
    return watch.get() == worker || watch.compareAndSet(null, worker);
  }

  boolean leaveWatch(Worker worker) {
    return watch.compareAndSet(worker, null);
  }

  void wakeOne() {
    if (parkedCount == 0 || searching.get() > 0) {
      return;
    }
    Worker woken;
    synchronized (parked) {
      // The watcher is woken last, so that nobody has to be woken to replace it.
      woken = parked.peekFirst() == watch.get() ? parked.peekLast() : parked.peekFirst();
      if (woken == null || searching.get() > 0) {
        return;
      }
      unpark(woken);
    }
    LockSupport.unpark(woken);
  }

  private boolean hasQueuedWork() {
    for (Worker worker : workers) {
      if (worker.turn.queue.size() > 0) {
        return true;
      }
    }
    return false;
  }
}
