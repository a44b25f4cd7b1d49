package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import org.jspecify.annotations.Nullable;

/** One thread's permit, and what the thread waits for while it is parked. */
final class Sleeper {
  final Thread thread;

  /** Set by an unpark, and used up by a park. */
  boolean permit;

  /** Goes up as each park ends, so that a late wake-up for an earlier one does nothing. */
  long parks;

  @Nullable SimMachine parkedIn;
  private Object reason = "";
  private @Nullable Turn turn;

  Sleeper(Thread thread) {
    this.thread = thread;
  }

  void begin(SimMachine machine, Object why) {
    parkedIn = machine;
    reason = why;
    turn = Turn.current();
  }

  void end() {
    parkedIn = null;
    turn = null;
    parks++;
  }

  boolean isParked() {
    return parkedIn != null;
  }

  /** Who waits for what; null if this is one of the node's own threads. */
  @Nullable String describe() {
    Job job = turn == null ? null : turn.job();
    if (turn == null || job == null) {
      return null;
    }
    Object awaited = turn.waitingFor();
    return "%s, handling %s, waits for: %s"
        .formatted(job.label(), job.doing(), awaited != null ? awaited : reason);
  }
}
