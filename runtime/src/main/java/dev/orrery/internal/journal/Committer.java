package dev.orrery.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.limit.LogLimit;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gathers appends into batches. Whatever arrives during one commit shares the next; it never waits
 * for a batch to fill. Each service blocks for its outcome, so the queue holds one append of each
 * at most. Thread-safe.
 *
 * <p>Where the driver lets a virtual thread go while it waits, an append that finds nothing in
 * flight is written by its own thread. The rest are written by the writers' threads. A second
 * writer starts only for a sizeable batch, which is then encoded and sent while the first is in
 * flight.
 */
final class Committer implements AutoCloseable {
  private static final int BATCH_APPENDS = 1024;
  private static final long BATCH_CHARS = 1 << 20;
  private static final int OVERLAP_APPENDS = 32;

  /** Compared by identity. */
  private static final class Pending extends CompletableFuture<Outcome> {
    final Append append;

    /** Guarded by the committer. */
    long sentAtNanos;

    Pending(Append append) {
      this.append = append;
    }
  }

  private final Connections connections;
  private final boolean writesAlone;
  private final Duration timeout;
  private final Machine machine;
  private final JournalCounts counts;
  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  // Guarded by this.
  private final Set<Pending> queue = new LinkedHashSet<>();
  private final List<Thread> idleWriters;
  private int inFlight;
  private boolean closed;

  /**
   * @param connections one for each batch that may be in flight
   * @param writesAlone whether a service's own thread may use a connection
   */
  Committer(
      Connections connections,
      boolean writesAlone,
      Duration timeout,
      Machine machine,
      JournalCounts counts,
      LogLimit logLimit) {
    int writers = connections.most();
    this.connections = connections;
    this.writesAlone = writesAlone;
    this.timeout = timeout;
    this.machine = machine;
    this.counts = counts;
    this.idleWriters = new ArrayList<>(writers);
    for (int i = 0; i < writers; i++) {
      JournalThread.start(machine, "orrery-journal-" + i, logLimit, this::writeOrRest);
    }
  }

  /**
   * Blocks for as long as the database answers those ahead, and then for at most the timeout. An
   * interrupt does not end the wait.
   */
  Outcome commit(Append append) {
    Pending pending = new Pending(append);
    Turn turn = Turn.current();
    boolean isAlone;
    Thread writer = null;
    synchronized (this) {
      if (closed) {
        return new Outcome.Failed(new SQLException("the journal is closed"), false);
      }
      isAlone = writesAlone && turn != null && inFlight == 0 && queue.isEmpty();
      if (isAlone) {
        inFlight++;
      } else {
        queue.add(pending);
        writer = writerToWake();
      }
    }
    wake(writer);
    if (isAlone) {
      try {
        requireNonNull(turn).withoutInterrupt(() -> write(List.of(pending)));
      } finally {
        wake(landedAlone());
      }
    }
    return await(pending);
  }

  /** The oldest append that waits, if there are more than the writers can take at once. */
  synchronized @Nullable CompletableFuture<?> backlog() {
    return queue.size() < 2 * BATCH_APPENDS ? null : queue.iterator().next();
  }

  synchronized int waiting() {
    return queue.size();
  }

  private Outcome await(Pending pending) {
    if (!connections.awaitWhileAnswering(pending, machine.nanoTime())) {
      long left;
      synchronized (this) {
        if (queue.remove(pending)) {
          pending.complete(new Outcome.Failed(connections.silence(null), false));
        }
        left = pending.sentAtNanos + timeout.toNanos() - machine.nanoTime();
      }
      if (!machine.await(pending, "the journal's database", left)) {
        return new Outcome.Failed(connections.silence(null), true);
      }
    }
    return pending.join();
  }

  private boolean writeOrRest() {
    List<Pending> batch;
    synchronized (this) {
      idleWriters.remove(Thread.currentThread());
      if (closed && queue.isEmpty()) {
        return false;
      }
      batch = isBatchDue() ? take() : null;
      if (batch == null) {
        idleWriters.add(Thread.currentThread());
      }
    }
    if (batch == null) {
      machine.park("commits", Machine.FOREVER);
    } else {
      try {
        write(batch);
      } finally {
        landed();
      }
    }
    return true;
  }

  private boolean isBatchDue() {
    return queue.size() >= (inFlight == 0 || closed ? 1 : OVERLAP_APPENDS);
  }

  /** The next batch, with one append for each stream. */
  private List<Pending> take() {
    List<Pending> batch = new ArrayList<>(Math.min(queue.size(), BATCH_APPENDS));
    Set<StreamId> streams = new HashSet<>();
    long now = machine.nanoTime();
    long chars = 0;
    for (Iterator<Pending> waiting = queue.iterator();
        waiting.hasNext() && batch.size() < BATCH_APPENDS && chars < BATCH_CHARS; ) {
      Pending next = waiting.next();
      if (streams.add(next.append.stream())) {
        waiting.remove();
        next.sentAtNanos = now;
        batch.add(next);
        chars += next.append.chars();
      }
    }
    inFlight++;
    return batch;
  }

  private void write(List<Pending> batch) {
    List<Append> appends = new ArrayList<>(batch.size());
    batch.forEach(pending -> appends.add(pending.append));
    List<Outcome> outcomes = new BatchWrite(connections, appends, counts.batch(batch.size())).run();
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).complete(outcomes.get(i));
    }
  }

  private synchronized void landed() {
    inFlight--;
    noteIfDrained();
  }

  private synchronized @Nullable Thread landedAlone() {
    landed();
    return writerToWake();
  }

  private @Nullable Thread writerToWake() {
    // The one that rested last stays in the list until it runs, so one batch wakes one writer.
    return isBatchDue() && !idleWriters.isEmpty() ? idleWriters.getLast() : null;
  }

  private void wake(@Nullable Thread writer) {
    if (writer != null) {
      machine.unpark(writer);
    }
  }

  private void noteIfDrained() {
    if (closed && inFlight == 0 && queue.isEmpty()) {
      drained.complete(null);
    }
  }

  /** Writes what is queued and ends the threads. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      idleWriters.forEach(machine::unpark);
      noteIfDrained();
    }
    connections.awaitWhileAnswering(drained, machine.nanoTime());
  }
}
