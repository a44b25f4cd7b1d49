package dev.orrery.benchmarks.measure;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.DoubleSummaryStatistics;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Warms one workload up, times its rounds and reports them. For one thread. */
public final class Meter {
  /** Work whose size the meter chooses. */
  public interface Batch {
    /** Does about that many operations, and returns how many it did. */
    long run(long operations) throws Exception;
  }

  private static final int LEAST_ROUNDS = 3;
  private static final int GROWTH_LIMIT = 8;

  private final Workload workload;
  private final Contender contender;
  private final Effort effort;
  private final Consumer<Sample> samples;
  private boolean level = true;

  /** A meter that gives each measured round to {@code samples}. */
  public Meter(Workload workload, Contender contender, Effort effort, Consumer<Sample> samples) {
    this.workload = workload;
    this.contender = contender;
    this.effort = effort;
    this.samples = samples;
  }

  /** Who is measured. */
  public Contender contender() {
    return contender;
  }

  /** How long and how large this run is. */
  public Effort effort() {
    return effort;
  }

  /** Measures operations a second, in rounds of the same length for every contender. */
  public void rate(String figure, Batch batch) throws Exception {
    warmUp(batch);
    rateWhenWarm(figure, batch);
  }

  /** Runs the batch, unmeasured, until its rounds are level. */
  public void warmUp(Batch batch) throws Exception {
    long[] size = {1};
    untilLevel(
        () -> {
          long start = System.nanoTime();
          long done = batch.run(size[0]);
          double rate = perSecond(done, start);
          size[0] = Math.min(fillingARound(rate), done * GROWTH_LIMIT);
          return rate;
        });
  }

  /** As {@link #rate}, after a {@link #warmUp} that ran the same code. */
  public void rateWhenWarm(String figure, Batch batch) throws Exception {
    long size = calibrate(batch);
    for (int round = 0; round < effort.rounds(); round++) {
      long start = System.nanoTime();
      long done = batch.run(size);
      report(figure, Unit.PER_SECOND, perSecond(done, start));
    }
  }

  /** Runs ever larger batches, and returns the size that fills a round. */
  private long calibrate(Batch batch) throws Exception {
    for (long size = 1; ; ) {
      long start = System.nanoTime();
      long done = batch.run(size);
      long fitting = fillingARound(perSecond(done, start));
      // A batch with a size of its own does less than it is asked, and will never grow.
      if (done < size || (size > 1 && fitting <= done * GROWTH_LIMIT)) {
        return fitting;
      }
      size = done * GROWTH_LIMIT;
    }
  }

  private long fillingARound(double rate) {
    return Math.max(1, (long) (rate * effort.round().toNanos() / 1e9));
  }

  /** Measures a workload of fixed size, whose round returns its own rate. */
  public void rounds(Callable<Double> round) throws Exception {
    untilLevel(round);
    long end = System.nanoTime() + effort.warmUp().toNanos();
    for (int i = 0; i < effort.rounds() && (i < LEAST_ROUNDS || System.nanoTime() - end < 0); i++) {
      report("", Unit.PER_SECOND, round.call());
    }
  }

  private void untilLevel(Callable<Double> round) throws Exception {
    if (effort == Effort.SMOKE) {
      return;
    }
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long stretchNanos = effort.stretch().toNanos() * (workload.spansProcesses() ? 2 : 1);
    // The other processes' compilers cannot be seen from here.
    var warmUp = new WarmUp(workload.spansProcesses() ? 2 : 1);
    while (!warmUp.isOver()) {
      long start = System.nanoTime();
      long compiledMillis = compiler.getTotalCompilationTime();
      var rates = new DoubleSummaryStatistics();
      while (System.nanoTime() - start < stretchNanos) {
        rates.accept(round.call());
      }
      compiledMillis = compiler.getTotalCompilationTime() - compiledMillis;
      warmUp.add(rates.getAverage(), compiledMillis * 1e6 / (System.nanoTime() - start));
    }
    level &= warmUp.isLevel();
  }

  /** Whether each warm-up ended with level rounds, and none at its limit. */
  public boolean wasLevel() {
    return level;
  }

  /** Reports a value that the workload measured itself. */
  public void report(String figure, Unit unit, double value) {
    samples.accept(new Sample(workload, figure, contender, unit, value));
  }

  /** The rate of operations done since {@link System#nanoTime} was {@code startNanos}. */
  public static double perSecond(long operations, long startNanos) {
    return operations * 1e9 / (System.nanoTime() - startNanos);
  }
}
