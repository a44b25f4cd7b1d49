package dev.orrery.internal.dispatch;

import java.util.concurrent.Executor;

/** Leaves each turn to a simulation, and lets the seed say how soon it yields. */
record SimulatedRunner(Executor executor, Turns turns, Turn.Kind kind) implements Runner {
  private static final int LONGEST_TURN_BITS = 7;

  @Override
  public void schedule(Job job) {
    executor.execute(() -> turns.run(job, kind));
  }

  @Override
  public int budget() {
    return 1 << turns.activity().machine().random().nextInt(LONGEST_TURN_BITS);
  }
}
