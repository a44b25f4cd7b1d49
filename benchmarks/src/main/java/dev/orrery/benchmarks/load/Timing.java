package dev.orrery.benchmarks.load;

import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Contender;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** What a service with timers is asked to do. */
public sealed interface Timing {
  /** Starts that many timers that will not fall due, then cancels all, and says how many. */
  record StartAndCancel(int timers, CompletableFuture<Integer> cancelled) implements Timing {}

  /** Starts that many timers that will not fall due, and leaves them. */
  record Pend(int timers, CountDownLatch started) implements Timing {}

  /** Starts one timer, whose message is a {@link Due}. */
  record Probe(Duration delay, Consumer<Long> latenessNanos) implements Timing {
    /** The message for a timer that starts now. */
    public Due due() {
      return new Due(System.nanoTime() + delay.toNanos(), latenessNanos);
    }
  }

  /** A probe's timer has fired. */
  record Due(long nanoTime, Consumer<Long> latenessNanos) implements Timing {
    /** Notes how late it is. */
    public void arrive() {
      latenessNanos.accept(System.nanoTime() - nanoTime);
    }
  }

  /** The message of timers that must not fire. */
  record Never() implements Timing {}

  /** The delays of timers that will not fall due: 1,024 of them, from 10 minutes to an hour. */
  static Duration[] farDelays() {
    Duration[] delays = new Duration[1024];
    Arrays.setAll(delays, i -> Duration.ofMinutes(10).plusMillis(i * 2929L));
    return delays;
  }

  /** Counts timers a second, each both started and cancelled. */
  static void startAndCancel(Meter meter, Consumer<Timing> service) throws Exception {
    int timers = meter.effort().size(1_000_000);
    meter.rounds(
        () -> {
          var job = new StartAndCancel(timers, new CompletableFuture<>());
          long start = System.nanoTime();
          service.accept(job);
          Check.equal("Timers cancelled", timers, Check.await(job.cancelled()));
          return Meter.perSecond(timers, start);
        });
  }

  /** Reports the p99 of lateness, from when a timer is due until its message is handled. */
  static void lateness(Meter meter, Consumer<Timing> service) throws Exception {
    var pend = new Pend(meter.effort().size(1_000_000), new CountDownLatch(1));
    service.accept(pend);
    Check.await(pend.started());
    Heap.live(); // Settles the pending timers in the old generation, where an hour would put them.
    probe(meter, service);
    for (int round = 0; round < meter.effort().rounds(); round++) {
      long[] nanos = probe(meter, service);
      // Pekko's scheduler may fire early, which then counts as on time.
      if (meter.contender() != Contender.PEKKO && meter.contender() != Contender.PEKKO_TUNED) {
        Check.equal("Timers that fired early", 0, Arrays.stream(nanos).filter(n -> n < 0).count());
      }
      meter.report("p99", Unit.MILLISECONDS, nanos[nanos.length * 99 / 100] / 1e6);
    }
  }

  /** The sorted lateness of timers that fall due evenly over a round. */
  private static long[] probe(Meter meter, Consumer<Timing> service) throws Exception {
    long[] nanos = new long[meter.effort().size(10_000)];
    var fired = new CountDownLatch(nanos.length);
    Duration spacing = meter.effort().round().dividedBy(nanos.length);
    for (int i = 0; i < nanos.length; i++) {
      int index = i;
      service.accept(
          new Probe(
              spacing.multipliedBy(i).plusMillis(50),
              late -> {
                nanos[index] = late;
                fired.countDown();
              }));
    }
    Check.await(fired);
    Arrays.sort(nanos);
    return nanos;
  }
}
