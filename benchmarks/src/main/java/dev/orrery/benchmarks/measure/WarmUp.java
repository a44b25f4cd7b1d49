package dev.orrery.benchmarks.measure;

/**
 * Decides when a workload is warm, from one stretch of its rounds after another. A rate can stand
 * still while the compiler works through its queue, so that must have fallen quiet too.
 */
final class WarmUp {
  private static final double MOST_GAIN = 1.05;
  private static final double MOST_COMPILING = 0.2;
  private static final int MOST_STRETCHES = 20;

  private final int needed;
  private double best;
  private int stretches;
  private int levelInARow;

  /** Takes how many stretches in a row must be level. */
  WarmUp(int needed) {
    this.needed = needed;
  }

  /** Takes a stretch's rate, and the share of its time in which the JVM was compiling. */
  void add(double rate, double compiling) {
    boolean level = rate <= best * MOST_GAIN && compiling <= MOST_COMPILING;
    levelInARow = level ? levelInARow + 1 : 0;
    best = Math.max(best, rate);
    stretches++;
  }

  boolean isLevel() {
    return levelInARow >= needed;
  }

  boolean isOver() {
    return isLevel() || stretches == MOST_STRETCHES;
  }
}
