package dev.orrery.internal.monitor;

import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.WorkerPool;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.registry.Resident;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Looks at the running turns ten times a second. It reports stuck handlers and growing backlogs,
 * and its samples are each service's busy time. It always runs on real time.
 */
public final class Monitor implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Monitor");
  private static final int PERIOD_MILLIS = 100;

  /** A job that was found on the same message in so many samples running. */
  private record Sighting(Job job, int turn, int progress, int samples) {}

  private final Post post;
  private final Turns turns;
  private final WorkerPool workers;
  private final Set<Resident<?>> backlogged;
  private final long stuckSamples;
  private final Map<Resident<?>, Long> nextReport = new HashMap<>();
  private Map<Turn, Sighting> sightings = Map.of();
  private volatile Set<Turn> stuck = Set.of();

  public Monitor(Post post, Turns turns, WorkerPool workers, Set<Resident<?>> backlogged) {
    this.post = post;
    this.turns = turns;
    this.workers = workers;
    this.backlogged = backlogged;
    // Counting samples, not time, keeps a pause of the whole process from looking like this.
    stuckSamples =
        Math.max(1, Math.ceilDiv(post.settings().stuckAfter().toMillis(), PERIOD_MILLIS));
  }

  /** The turns that are stuck now. For any thread. */
  public Set<Turn> stuck() {
    return stuck;
  }

  /** The thread's whole work; it ends when interrupted. */
  @Override
  public void run() {
    MDC.put("node", post.node().name());
    try {
      while (true) {
        TimeUnit.MILLISECONDS.sleep(PERIOD_MILLIS);
        sampleTurns();
        backlogged.removeIf(this::hasRecovered);
      }
    } catch (InterruptedException closed) {
      MDC.clear();
    }
  }

  private void sampleTurns() {
    Map<Turn, Sighting> now = new HashMap<>();
    for (Turn turn : turns.live()) {
      Job job = turn.job();
      if (job != null && turn.waitingFor() == null) {
        job.charge(PERIOD_MILLIS);
        now.put(turn, sight(turn, job));
      }
    }
    sightings = now;
    stuck =
        now.entrySet().stream()
            .filter(seen -> seen.getValue().samples >= stuckSamples)
            .map(Map.Entry::getKey)
            .collect(Collectors.toUnmodifiableSet());
    List<Thread> stuckThreads = stuck.stream().map(Turn::thread).toList();
    if (stuckThreads.containsAll(workers.threads()) && workers.addWorker()) {
      LOG.warn("Every worker of {} is stuck, so it has started one more", post.node());
    }
  }

  private Sighting sight(Turn turn, Job job) {
    Sighting last = sightings.get(turn);
    int count = turn.count();
    int progress = job.progress();
    boolean same =
        last != null && last.job == job && last.turn == count && last.progress == progress;
    Sighting sighting =
        new Sighting(job, count, progress, last != null && same ? last.samples + 1 : 0);
    Thread thread = turn.thread();
    if (sighting.samples == stuckSamples && thread != null) {
      LOG.warn(
          "{} has been stuck on {} for {} ms, on thread {}{}",
          job.label(),
          job.doing(),
          stuckSamples * PERIOD_MILLIS,
          thread.getName(),
          Arrays.stream(thread.getStackTrace())
              .map(frame -> System.lineSeparator() + "\tat " + frame)
              .collect(Collectors.joining()));
    }
    return sighting;
  }

  /** Reports a backlog past its next threshold; true once it is small enough to forget. */
  private boolean hasRecovered(Resident<?> resident) {
    long first = post.settings().reportedBacklog();
    int backlog = resident.backlog();
    long threshold = nextReport.getOrDefault(resident, first);
    if (backlog > threshold) {
      LOG.warn(
          "{} has a backlog of {} messages; senders can use send to keep pace with it",
          resident.label(),
          backlog);
      while (backlog > threshold) {
        threshold *= 2;
      }
      nextReport.put(resident, threshold);
    } else if (backlog <= first / 4) {
      nextReport.remove(resident);
      return true;
    }
    return false;
  }
}
