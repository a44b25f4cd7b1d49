package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Timing;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.Scheduler;
import org.apache.pekko.actor.UntypedAbstractActor;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.DurationConverters;

/**
 * Uses the scheduler directly. That is quicker than an actor's keyed timers, though only those
 * promise, as Orrery's do, that a cancelled timer's message is never handled.
 */
final class Timekeeper extends UntypedAbstractActor {
  private static final Timing NEVER = new Timing.Never();

  private final Scheduler scheduler = getContext().getSystem().scheduler();
  private final FiniteDuration[] far =
      Arrays.stream(Timing.farDelays()).map(Timekeeper::convert).toArray(FiniteDuration[]::new);

  static Consumer<Timing> spawn(ActorSystem system) {
    ActorRef actor = system.actorOf(Props.create(Timekeeper.class, Timekeeper::new));
    return message -> actor.tell(message, ActorRef.noSender());
  }

  private static FiniteDuration convert(Duration delay) {
    return DurationConverters.toScala(delay);
  }

  @Override
  public void onReceive(Object message) {
    switch ((Timing) message) {
      case Timing.StartAndCancel job -> {
        int cancelled = 0;
        for (Cancellable timer : startFar(job.timers())) {
          cancelled += timer.cancel() ? 1 : 0;
        }
        job.cancelled().complete(cancelled);
      }
      case Timing.Pend job -> {
        startFar(job.timers());
        job.started().countDown();
      }
      case Timing.Probe probe -> start(convert(probe.delay()), probe.due());
      case Timing.Due due -> due.arrive();
      case Timing.Never never -> unhandled(never);
    }
  }

  private Cancellable[] startFar(int count) {
    Cancellable[] timers = new Cancellable[count];
    for (int i = 0; i < count; i++) {
      timers[i] = start(far[i % far.length], NEVER);
    }
    return timers;
  }

  /** The scheduler's own thread does the telling, which saves a hop through the dispatcher. */
  private Cancellable start(FiniteDuration delay, Timing message) {
    return scheduler.scheduleOnce(
        delay, getSelf(), message, ExecutionContext.parasitic$.MODULE$, getSelf());
  }
}
