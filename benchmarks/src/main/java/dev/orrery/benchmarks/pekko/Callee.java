package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Calls;
import java.util.function.LongConsumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.apache.pekko.pattern.Patterns;
import org.apache.pekko.util.Timeout;
import scala.concurrent.ExecutionContext;

/** Answers a number with the next. */
final class Callee extends UntypedAbstractActor {
  static final Props PROPS = Props.create(Callee.class, Callee::new);

  private static final Timeout TIMEOUT = Timeout.create(Calls.TIMEOUT);

  /** The quickest ask: Scala's future, with its callback on the thread that completes it. */
  static void ask(ActorRef callee, long number, LongConsumer answer) {
    Patterns.ask(callee, number, TIMEOUT)
        .onComplete(
            result -> {
              answer.accept(result.isSuccess() ? (Long) result.get() : -1);
              return result;
            },
            ExecutionContext.parasitic$.MODULE$);
  }

  @Override
  public void onReceive(Object message) {
    getSender().tell((Long) message + 1, ActorRef.noSender());
  }
}
