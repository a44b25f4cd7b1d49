package dev.orrery.internal.monitor;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.WorkerPool;
import dev.orrery.internal.limit.LogLimit;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Samples the running turns. That finds stuck handlers, and is each service's busy time. For the
 * monitor's thread.
 */
final class Samples {
  static final int PERIOD_MILLIS = 100;
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Monitor");

  /** A job that was found on the same message in so many samples running. */
  private record Sighting(Job job, int turn, int progress, int samples) {}

  private final NodeId node;
  private final Turns turns;
  private final WorkerPool workers;
  private final LogLimit logLimit;
  private final long stuckSamples;
  private Map<Turn, Sighting> sightings = Map.of();
  private volatile Set<Turn> stuck = Set.of();

  Samples(NodeId node, Turns turns, WorkerPool workers, Duration stuckAfter, LogLimit logLimit) {
    this.node = node;
    this.turns = turns;
    this.workers = workers;
    this.logLimit = logLimit;
    // Counting samples, not time, keeps a pause of the whole process from looking like this.
    stuckSamples = Math.max(1, Math.ceilDiv(stuckAfter.toMillis(), PERIOD_MILLIS));
  }

  /** For any thread. */
  Set<Turn> stuck() {
    return stuck;
  }

  void take() {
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
      LOG.warn("Every worker of {} is stuck, so it has started one more", node);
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
    if (sighting.samples == stuckSamples) {
      job.foundStuck();
    }
    Thread thread = turn.thread();
    String more = sighting.samples == stuckSamples ? logLimit.admit(Samples.class) : null;
    if (more != null && thread != null) {
      LOG.warn(
          "{} has been stuck on {} for {} ms, on thread {}{}{}",
          job.label(),
          job.doing(),
          stuckSamples * PERIOD_MILLIS,
          thread.getName(),
          more,
          Arrays.stream(thread.getStackTrace())
              .map(frame -> System.lineSeparator() + "\tat " + frame)
              .collect(Collectors.joining()));
    }
    return sighting;
  }
}
