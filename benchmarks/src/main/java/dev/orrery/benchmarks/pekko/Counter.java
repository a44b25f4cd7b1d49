package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Counting;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** Counts its messages. */
final class Counter extends UntypedAbstractActor {
  private long count;

  static Consumer<Counting> spawn(ActorSystem system) {
    ActorRef counter = system.actorOf(Props.create(Counter.class, Counter::new));
    // With no sender, each tell would look up the dead-letter reference to stand in.
    return message -> counter.tell(message, counter);
  }

  @Override
  public void onReceive(Object message) {
    if (message instanceof Counting.Take take) {
      take.count().complete(count);
      count = 0;
    } else {
      count++;
    }
  }
}
