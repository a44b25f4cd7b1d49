package dev.orrery.drills.node;

import static dev.orrery.drills.NodeProcess.PATIENCE;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Very many named services on one node, and a watcher of them on another. */
final class Crowd {
  record RollCall(Reply<Integer> reply) {}

  private final Node node;
  private Handle<Integer> owner;
  private AtomicIntegerArray stops;

  Crowd(Node node) {
    this.node = node;
  }

  /** Spawns the services, as children of one that {@link #drop} stops. */
  int spawn(int count) {
    own(context -> IntStream.range(0, count).forEach(i -> context.spawn(numbered(i))));
    return count;
  }

  /** Watches the first services from one that {@link #drop} stops. */
  int watch(int count) {
    stops = new AtomicIntegerArray(count);
    own(
        context ->
            IntStream.range(0, count)
                .forEach(
                    i ->
                        context.watch(
                            node.lookup(key(i)),
                            terminated -> terminated.reason() == Reason.STOPPED ? i : null)));
    return count;
  }

  boolean drop() {
    node.stop(owner).toCompletableFuture().join();
    return true;
  }

  /** How many of the watches have heard STOPPED exactly once. */
  long firedOnce() {
    return IntStream.range(0, stops.length()).filter(i -> stops.get(i) == 1).count();
  }

  /** How many of the names lead to the right service. */
  int call(int count) {
    int right = 0;
    for (int from = 0; from < count; from += 2_000) {
      List<CompletableFuture<Integer>> answers = new ArrayList<>();
      for (int i = from; i < Math.min(count, from + 2_000); i++) {
        answers.add(node.lookup(key(i)).ask(RollCall::new, PATIENCE).toCompletableFuture());
      }
      for (int i = 0; i < answers.size(); i++) {
        right += answers.get(i).join() == from + i ? 1 : 0;
      }
    }
    return right;
  }

  private void own(Consumer<ServiceContext<Integer>> start) {
    CompletableFuture<Void> started = new CompletableFuture<>();
    owner =
        node.spawn(
            Integer.class,
            () ->
                new Service<>() {
                  @Override
                  public void onStart(ServiceContext<Integer> context) {
                    start.accept(context);
                    started.complete(null);
                  }

                  @Override
                  public void receive(ServiceContext<Integer> context, Integer stopped) {
                    stops.incrementAndGet(stopped);
                  }
                });
    started.join();
  }

  private static Spec<RollCall> numbered(int i) {
    return Spec.<RollCall>of(RollCall.class, () -> (context, asked) -> asked.reply().complete(i))
        .named(key(i));
  }

  private static Key<RollCall> key(int i) {
    return Key.of("crowd-" + i, RollCall.class);
  }
}
