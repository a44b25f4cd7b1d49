package dev.orrery.internal.dispatch;

/**
 * Unwinds a thread of a simulated process that has ended, so that the thread can be freed. Whoever
 * contains failures lets this one pass: nothing more of that process is to run.
 */
public final class ProcessEnded extends Error {
  private static final long serialVersionUID = 1;

  public ProcessEnded() {
    super("The simulated process has ended", null, false, false);
  }
}
