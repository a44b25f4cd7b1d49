package dev.orrery.benchmarks.orrery;

import dev.orrery.Scheduled;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.benchmarks.load.Timing;
import java.time.Duration;

/** Starts and cancels its own timers. */
final class Timekeeper implements Service<Timing> {
  private static final Timing NEVER = new Timing.Never();

  private final Duration[] far = Timing.farDelays();
  private int escaped;

  @Override
  public void receive(ServiceContext<Timing> context, Timing message) {
    switch (message) {
      case Timing.StartAndCancel job -> {
        // A cancel returns nothing, so this one is the check: it falls due before it is cancelled,
        // and if it is handled all the same, the next round's count is short.
        Scheduled due = context.after(Duration.ofMillis(1), NEVER);
        for (Scheduled timer : startFar(context, job.timers())) {
          timer.cancel();
        }
        due.cancel();
        job.cancelled().complete(job.timers() - escaped);
      }
      case Timing.Pend pend -> {
        startFar(context, pend.timers());
        pend.started().countDown();
      }
      case Timing.Probe probe -> context.after(probe.delay(), probe.due());
      case Timing.Due due -> due.arrive();
      case Timing.Never ignored -> escaped++;
    }
  }

  private Scheduled[] startFar(ServiceContext<Timing> context, int count) {
    var timers = new Scheduled[count];
    for (int i = 0; i < count; i++) {
      timers[i] = context.after(far[i % far.length], NEVER);
    }
    return timers;
  }
}
