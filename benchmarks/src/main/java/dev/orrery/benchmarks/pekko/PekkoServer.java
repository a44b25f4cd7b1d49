package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Order;
import dev.orrery.benchmarks.load.Tally;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Jvm;
import java.nio.file.Path;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** The far process of a {@link PekkoPair}. */
final class PekkoServer {
  private PekkoServer() {}

  /** Takes whether it is tuned, its port and, for TLS, the certificate's folder. */
  public static void main(String[] args) {
    Jvm.endWithParent();
    Heap.touchYoungGeneration();
    Certificate certificate = args.length > 2 ? new Certificate(Path.of(args[2])) : null;
    ActorSystem system =
        new PekkoSettings(Boolean.parseBoolean(args[0]))
            .remote(Integer.parseInt(args[1]), certificate);
    system.actorOf(Props.create(Sink.class, Sink::new), "sink");
    system.actorOf(Callee.PROPS, "callee");
  }

  /** A string opens a stream, whose acknowledgements go to that string's sender. */
  private static final class Sink extends UntypedAbstractActor {
    private Tally tally = new Tally(inOrder -> {});

    @Override
    public void onReceive(Object message) {
      if (message instanceof byte[] payload) {
        tally.count(payload);
      } else if (message instanceof Order order) {
        tally.count(order);
      } else {
        ActorRef source = getSender();
        tally = new Tally(inOrder -> source.tell(inOrder, ActorRef.noSender()));
        source.tell(message, ActorRef.noSender());
      }
    }
  }
}
