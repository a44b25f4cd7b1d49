package dev.orrery.cluster.internal.node;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a start that fails must close, the newest first. */
final class Undo {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

  private final Deque<Runnable> steps = new ArrayDeque<>();

  void push(Runnable step) {
    steps.push(step);
  }

  /** Runs every step, though what broke the start may break some of them too. */
  void run(Throwable cause) {
    // An interrupt would cut the closing short.
    boolean interrupted = Thread.interrupted();
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (Throwable e) {
        LOG.warn("After a start that failed with {}, something did not close", cause.toString(), e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
