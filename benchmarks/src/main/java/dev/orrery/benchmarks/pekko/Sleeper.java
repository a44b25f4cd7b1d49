package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Idle;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** An actor with no state. They are children of one parent, as a top-level actor is larger. */
final class Sleeper extends UntypedAbstractActor {
  private static final Props PROPS = Props.create(Sleeper.class, Sleeper::new);

  private record Spawn(int count, List<ActorRef> children, CountDownLatch done) {}

  static void measureHeap(Meter meter, ActorSystem system) throws Exception {
    ActorRef parent = system.actorOf(PROPS);
    Idle.<ActorRef>heap(
        meter,
        (count, children) -> {
          var spawn = new Spawn(count, children, new CountDownLatch(1));
          parent.tell(spawn, ActorRef.noSender());
          Check.await(spawn.done());
        },
        (actor, latch) -> actor.tell(latch, ActorRef.noSender()));
  }

  @Override
  public void onReceive(Object message) {
    if (message instanceof Spawn spawn) {
      for (int i = 0; i < spawn.count(); i++) {
        spawn.children().add(getContext().actorOf(PROPS));
      }
      spawn.done().countDown();
    } else {
      ((CountDownLatch) message).countDown();
    }
  }
}
