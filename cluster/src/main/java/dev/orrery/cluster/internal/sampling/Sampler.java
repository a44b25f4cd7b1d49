package dev.orrery.cluster.internal.sampling;

import dev.orrery.Reason;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.internal.message.CallCounts;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.registry.Resident;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that samples a node once it has opened an admin port, and the readings of the last ten
 * minutes. Any thread may call.
 */
public final class Sampler implements AutoCloseable {
  public static final int STEP_SECONDS = 5;
  public static final int MAX_MINUTES = 10;

  private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);
  private static final int ROUND_MILLIS = 100;
  private static final int READINGS = MAX_MINUTES * 60 / STEP_SECONDS + 1;

  private final Types types = new Types();
  private final Deque<Reading> readings = new ArrayDeque<>();
  private final LocalNode node;
  private final Census.Latest census;
  private final MailboxWaits waits;
  private final TypeObserver observer;
  private final Thread thread;
  private List<Resident<?>> busiest = List.of();
  private long calls;

  private Sampler(LocalNode node, EventLog events) {
    this.node = node;
    this.census = new Census.Latest(node.registry(), types);
    this.waits = new MailboxWaits(node.registry(), types);
    this.thread = Thread.ofPlatform().name("orrery-sampler").daemon().unstarted(this::run);
    this.observer = new TypeObserver(types, events);
  }

  public static Sampler start(LocalNode node, EventLog events) {
    Sampler sampler = new Sampler(node, events);
    node.instruments().observeWith(sampler.observer);
    sampler.read();
    sampler.thread.start();
    return sampler;
  }

  /** A recent one, or a new one. It blocks for the walk. */
  public Census census() {
    return census.get();
  }

  public Types types() {
    return types;
  }

  /** Oldest first, {@link #STEP_SECONDS} apart. There is at least one. */
  public synchronized List<Reading> readings() {
    return List.copyOf(readings);
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    long step = TimeUnit.SECONDS.toNanos(STEP_SECONDS);
    long readAt = System.nanoTime() + step;
    while (true) {
      try {
        TimeUnit.MILLISECONDS.sleep(ROUND_MILLIS);
        long now = System.nanoTime();
        waits.round(now, busiest);
        paceCallSamples();
        if (now - readAt >= 0) {
          // The steps keep their pace, but a long pause is not made up for.
          readAt = now - readAt < step ? readAt + step : now + step;
          read();
        }
      } catch (InterruptedException closed) {
        return;
      } catch (OutOfMemoryError e) {
        // Logging would need memory too. The next round tries again.
      } catch (RuntimeException e) {
        node.logLimit().error(LOG, "Node {} could not sample its services", node.name(), e);
      }
    }
  }

  private void paceCallSamples() {
    CallCounts counts = node.callCounts();
    long before = calls;
    calls = counts.answered() + counts.failed();
    observer.adjustTo(calls - before);
  }

  private void read() {
    busiest = census.get().busiest();
    DeadLetters letters = node.deadLetters();
    long deadLetters = Arrays.stream(Reason.values()).mapToLong(letters::count).sum();
    Reading reading = Reading.of(System.nanoTime(), deadLetters, types);
    synchronized (this) {
      if (readings.size() == READINGS) {
        readings.removeFirst();
      }
      readings.addLast(reading);
    }
  }
}
