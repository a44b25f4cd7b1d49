package dev.orrery.internal.monitor;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.WorkerPool;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.settings.NodeSettings;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.MDC;

/**
 * The thread that watches a node, always on real time. Every few milliseconds it ends a slice, so
 * that turns are fair without reading a clock. Ten times a second it looks for stuck handlers and
 * growing backlogs, and stops a node that has failed. It outlives any error.
 */
public final class Monitor implements Runnable {

  private static final long SLICE_NANOS = 4_000_000;
  private static final long IDLE_SLICE_NANOS = 20_000_000;
  private static final long LOOK_NANOS = Samples.PERIOD_MILLIS * 1_000_000L;

  private final NodeId node;
  private final Turns turns;
  private final Runners runners;
  private final Health health;
  private final LogLimit logLimit = new LogLimit(System::nanoTime);
  private final Samples samples;
  private final Backlogs backlogs;
  private final Runnable stopFailedNode;

  public Monitor(
      NodeId node,
      NodeSettings settings,
      Turns turns,
      Runners runners,
      WorkerPool workers,
      Set<Resident<?>> backlogged,
      Runnable stopFailedNode) {
    this.node = node;
    this.turns = turns;
    this.runners = runners;
    this.health = turns.health();
    this.stopFailedNode = stopFailedNode;
    samples = new Samples(node, turns, workers, settings.stuckAfter(), logLimit);
    backlogs = new Backlogs(backlogged, settings.reportedBacklog(), logLimit);
  }

  /** The turns that are stuck now. For any thread. */
  public Set<Turn> stuck() {
    return samples.stuck();
  }

  /** The thread's whole work; it ends when interrupted. */
  @Override
  public void run() {
    MDC.put("node", node.name());
    long nextLook = System.nanoTime() + LOOK_NANOS;
    while (!Thread.currentThread().isInterrupted()) {
      try {
        LockSupport.parkNanos(this, turns.isAnyRunning() ? SLICE_NANOS : IDLE_SLICE_NANOS);
        long now = System.nanoTime();
        if (runners.endSlice() && now - nextLook >= 0) {
          nextLook = now - nextLook < LOOK_NANOS ? nextLook + LOOK_NANOS : now + LOOK_NANOS;
          look();
        }
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      } catch (Throwable e) {
        health.fail(e);
      }
    }
    runners.stopSlicing();
  }

  private void look() {
    health.check();
    if (health.failure() != null) {
      stopFailedNode.run();
    }
    samples.take();
    backlogs.report();
  }
}
