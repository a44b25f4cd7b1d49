package dev.orrery.benchmarks.measure;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Warms one workload up, times its rounds and reports them. For one thread. */
public final class Meter {
  /** Work whose size the meter chooses. */
  public interface Batch {
    /** Does about that many operations, and returns how many it did. */
    long run(long operations) throws Exception;
  }

  private static final int REMOTE_WARM_UP_FACTOR = 3;
  private static final int GROWTH_LIMIT = 8;

  private final Workload workload;
  private final Contender contender;
  private final Effort effort;
  private final Consumer<Sample> samples;

  /** A meter that gives each measured round to {@code samples}. */
  public Meter(Workload workload, Contender contender, Effort effort, Consumer<Sample> samples) {
    this.workload = workload;
    this.contender = contender;
    this.effort = effort;
    this.samples = samples;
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

  /** Runs the batch, unmeasured, for the time of a warm-up. */
  public void warmUp(Batch batch) throws Exception {
    // Two processes share the cores with two sets of compiler threads, and have more to compile.
    boolean remote = workload.sharesPair() || workload == Workload.REMOTE_STREAM_TLS;
    calibrate(batch, effort.warmUp().multipliedBy(remote ? REMOTE_WARM_UP_FACTOR : 1));
  }

  /** As {@link #rate}, after a {@link #warmUp} that ran the same code. */
  public void rateWhenWarm(String figure, Batch batch) throws Exception {
    long size = calibrate(batch, effort.round());
    for (int round = 0; round < effort.rounds(); round++) {
      long start = System.nanoTime();
      long done = batch.run(size);
      report(figure, Unit.PER_SECOND, perSecond(done, start));
    }
  }

  /** Runs ever larger batches for that long, and returns the size that fills a round. */
  private long calibrate(Batch batch, Duration time) throws Exception {
    long end = System.nanoTime() + time.toNanos();
    double roundSeconds = effort.round().toNanos() / 1e9;
    long size = 1;
    boolean growing;
    do {
      long start = System.nanoTime();
      long done = batch.run(size);
      long fitting = Math.max(1, (long) (perSecond(done, start) * roundSeconds));
      // A batch with a size of its own does less than it is asked, and will never grow.
      growing = done >= size && fitting > done * GROWTH_LIMIT;
      size = Math.min(fitting, done * GROWTH_LIMIT);
    } while (growing || System.nanoTime() - end < 0);
    return size;
  }

  /** Measures a workload of fixed size, whose round returns its own rate. */
  public void rounds(Callable<Double> round) throws Exception {
    long end = System.nanoTime() + effort.warmUp().toNanos();
    while (System.nanoTime() - end < 0) {
      round.call();
    }
    for (int i = 0; i < effort.rounds(); i++) {
      report("", Unit.PER_SECOND, round.call());
    }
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
