package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Relay;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** Passes tokens on. All the actors here are untyped, which spares them a chain of matchers. */
final class Station extends UntypedAbstractActor {
  private final Supplier<ActorRef> successor;
  private ActorRef next = getSelf();
  private long seen;

  private Station(Supplier<ActorRef> successor) {
    this.successor = successor;
  }

  static Relay.Rings rings(ActorSystem system) {
    return length -> {
      ActorRef[] ring = new ActorRef[length];
      Arrays.setAll(
          ring,
          i ->
              system.actorOf(
                  Props.create(Station.class, () -> new Station(() -> ring[(i + 1) % length]))));
      return Arrays.stream(ring)
          .<Consumer<Relay>>map(actor -> message -> actor.tell(message, ActorRef.noSender()))
          .toList();
    };
  }

  @Override
  public void onReceive(Object message) {
    if (message instanceof Relay.Token token) {
      seen++;
      if (token.hopsLeft() == 0) {
        token.finished().countDown();
      } else {
        next.tell(new Relay.Token(token.hopsLeft() - 1, token.finished()), getSelf());
      }
    } else if (message instanceof Relay.Count count) {
      count.seen().complete(seen);
    } else {
      next = successor.get();
    }
  }
}
