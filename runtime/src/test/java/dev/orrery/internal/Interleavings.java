package dev.orrery.internal;

import org.jetbrains.lincheck.Lincheck;

/** Runs a scenario under Lincheck's model checker, which tries its threads' interleavings. */
public final class Interleavings {
  private Interleavings() {}

  public static void explore(int interleavings, Runnable scenario) {
    Lincheck.runConcurrentTest(interleavings, scenario);
  }

  /** The checker steps through all that a scenario runs, so this stands in for AssertJ. */
  public static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError("Expected: " + what);
    }
  }

  public static void inParallel(Runnable... tasks) {
    Thread[] threads = new Thread[tasks.length];
    for (int i = 0; i < tasks.length; i++) {
      threads[i] = new Thread(tasks[i]);
      threads[i].start();
    }
    for (Thread thread : threads) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
  }
}
