package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Calls;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** Asks, pipes the answer to itself, and asks again. */
final class Caller extends UntypedAbstractActor {
  private final ActorRef callee;
  private final ActorRef self = getSelf();

  @SuppressWarnings("UnnecessaryLambda") // Made once, and not at each ask.
  private final LongConsumer toSelf = answer -> self.tell(answer, self);

  private CompletableFuture<Long> lastAnswer = new CompletableFuture<>();
  private long left;

  private Caller(ActorRef callee) {
    this.callee = callee;
  }

  static List<Consumer<Calls>> withCallees(ActorSystem system, int count) {
    return Stream.generate(() -> spawn(system, system.actorOf(Callee.PROPS))).limit(count).toList();
  }

  static Consumer<Calls> spawn(ActorSystem system, ActorRef callee) {
    ActorRef caller = system.actorOf(Props.create(Caller.class, () -> new Caller(callee)));
    return job -> caller.tell(job, ActorRef.noSender());
  }

  @Override
  public void onReceive(Object message) {
    if (message instanceof Long answer) {
      if (--left == 0 || answer < 0) {
        lastAnswer.complete(answer);
      } else {
        Callee.ask(callee, answer, toSelf);
      }
    } else if (message instanceof Calls job) {
      left = job.count();
      lastAnswer = job.lastAnswer();
      Callee.ask(callee, 0, toSelf);
    }
  }
}
