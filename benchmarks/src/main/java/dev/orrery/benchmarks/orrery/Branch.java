package dev.orrery.benchmarks.orrery;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Tree;
import java.util.concurrent.CompletableFuture;

/** One service of the tree. */
final class Branch implements Service<Branch.Message> {
  sealed interface Message {}

  private record Grow(long first, int leaves) implements Message {}

  private record Sum(long value) implements Message {}

  private final Handle<Message> parent;
  private long total;
  private int waiting = Tree.FAN_OUT;

  private Branch(Handle<Message> parent) {
    this.parent = parent;
  }

  static Tree.Grower grower(Node node) {
    return (leaves, sum) -> {
      var trunk = new Trunk(sum, new CompletableFuture<>());
      node.spawn(Message.class, () -> trunk).tell(new Grow(0, leaves));
      return trunk.stopped();
    };
  }

  private static Spec<Message> childOf(Handle<Message> parent) {
    return Spec.of(Message.class, () -> new Branch(parent));
  }

  @Override
  public void receive(ServiceContext<Message> context, Message message) {
    if (message instanceof Sum sum) {
      total += sum.value();
      if (--waiting == 0) {
        finish(context, total);
      }
    } else if (message instanceof Grow grow) {
      if (grow.leaves() == 1) {
        finish(context, grow.first());
        return;
      }
      Spec<Message> child = childOf(context.self());
      int each = grow.leaves() / Tree.FAN_OUT;
      for (long i = 0; i < Tree.FAN_OUT; i++) {
        context.spawn(child).tell(new Grow(grow.first() + i * each, each));
      }
    }
  }

  private void finish(ServiceContext<Message> context, long sum) {
    parent.tell(new Sum(sum));
    context.stop();
  }

  /** The root's parent. */
  private record Trunk(CompletableFuture<Long> sum, CompletableFuture<Boolean> stopped)
      implements Service<Message> {
    @Override
    public void receive(ServiceContext<Message> context, Message message) {
      if (message instanceof Sum(long value)) {
        sum.complete(value);
        context.stop();
      } else {
        context.spawn(childOf(context.self())).tell(message);
      }
    }

    @Override
    public void onStop(ServiceContext<Message> context) {
      stopped.complete(true);
    }
  }
}
