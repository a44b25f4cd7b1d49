package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Tree;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;

/** One actor of the tree. All share one {@code Props}, which is costly to make. */
final class Branch extends UntypedAbstractActor {
  private static final Props PROPS = Props.create(Branch.class, Branch::new);

  private record Grow(long first, int leaves) {}

  private record Sum(long value) {}

  private long total;
  private int waiting = Tree.FAN_OUT;

  static Tree.Grower grower(ActorSystem system) {
    return (leaves, sum) -> {
      var stopped = new CompletableFuture<Boolean>();
      system
          .actorOf(Props.create(Trunk.class, () -> new Trunk(sum, stopped)))
          .tell(new Grow(0, leaves), ActorRef.noSender());
      return stopped;
    };
  }

  @Override
  public void onReceive(Object message) {
    if (message instanceof Sum(long value)) {
      total += value;
      if (--waiting == 0) {
        finish(total);
      }
    } else if (message instanceof Grow(long first, int leaves)) {
      if (leaves == 1) {
        finish(first);
        return;
      }
      int each = leaves / Tree.FAN_OUT;
      for (long i = 0; i < Tree.FAN_OUT; i++) {
        getContext().actorOf(PROPS).tell(new Grow(first + i * each, each), getSelf());
      }
    }
  }

  private void finish(long sum) {
    getContext().getParent().tell(new Sum(sum), getSelf());
    getContext().stop(getSelf());
  }

  /** The root's parent. */
  private static final class Trunk extends UntypedAbstractActor {
    private final CompletableFuture<Long> sum;
    private final CompletableFuture<Boolean> stopped;

    Trunk(CompletableFuture<Long> sum, CompletableFuture<Boolean> stopped) {
      this.sum = sum;
      this.stopped = stopped;
    }

    @Override
    public void onReceive(Object message) {
      if (message instanceof Sum(long value)) {
        sum.complete(value);
        getContext().stop(getSelf());
      } else {
        getContext().actorOf(PROPS).tell(message, getSelf());
      }
    }

    @Override
    public void postStop() {
      stopped.complete(true);
    }
  }
}
