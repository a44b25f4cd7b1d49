package dev.orrery.benchmarks.orrery;

import dev.orrery.Dispatcher;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Counting;
import dev.orrery.benchmarks.load.Timing;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Heap;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Unit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** How time and heap grow from 100,000 to a million of something, where 10× is linear. */
final class Scale {
  private static final int ROUNDS = 3;

  private interface Load {
    /** Builds that many, and returns what takes them down again. */
    Teardown build(Node node, int count) throws Exception;
  }

  private interface Teardown {
    void run() throws Exception;
  }

  private record Cost(double nanos, double bytes) {}

  private Scale() {}

  static void measure(Meter meter) throws Exception {
    compare(meter, "services", Scale::services);
    compare(meter, "timers", Scale::timers);
    compare(meter, "names", Scale::names);
    compare(meter, "backlog", Scale::backlog);
    compare(meter, "group", Scale::group);
    compare(meter, "watched children", Scale::watchedChildren);
  }

  private static void compare(Meter meter, String what, Load load) throws Exception {
    int usual = meter.effort().size(100_000);
    for (int warmUp = 0; warmUp < ROUNDS; warmUp++) {
      cost(load, usual);
    }
    for (int round = 0; round < Math.min(ROUNDS, meter.effort().rounds()); round++) {
      Cost small = cost(load, usual);
      Cost large = cost(load, 10 * usual);
      meter.report(what + " time", Unit.TIMES, large.nanos() / small.nanos());
      meter.report(what + " heap", Unit.TIMES, large.bytes() / small.bytes());
    }
  }

  /** The time to build and take down, without the collection in between that finds the heap. */
  private static Cost cost(Load load, int count) throws Exception {
    try (Node node = Node.start()) {
      long before = Heap.live();
      long start = System.nanoTime();
      Teardown teardown = load.build(node, count);
      long building = System.nanoTime() - start;
      long bytes = Math.max(1, Heap.live() - before);
      start = System.nanoTime();
      teardown.run();
      return new Cost((double) (building + System.nanoTime() - start), (double) bytes);
    }
  }

  private static Teardown services(Node node, int count) throws Exception {
    var answered = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      node.spawn(Sleeper.SPEC).tell(answered);
    }
    Check.await(answered);
    return node::close;
  }

  private static Teardown names(Node node, int count) throws Exception {
    var answered = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      Key<CountDownLatch> key = Key.of("service-" + i, CountDownLatch.class);
      node.spawn(Sleeper.SPEC.named(key));
      node.lookup(key).tell(answered);
    }
    Check.await(answered);
    return node::close;
  }

  /** A group that gains a member between any two messages. */
  private static Teardown group(Node node, int count) throws Exception {
    var answered = new CountDownLatch(count);
    Group<CountDownLatch> group = node.group(Key.of("group", CountDownLatch.class));
    for (int i = 0; i < count; i++) {
      group.join(node.spawn(Sleeper.SPEC));
      group.tell(answered);
    }
    Check.await(answered);
    return node::close;
  }

  private static Teardown watchedChildren(Node node, int count) throws Exception {
    var answered = new CountDownLatch(count);
    Service<Integer> parent =
        (context, children) -> {
          for (int i = 0; i < children; i++) {
            Handle<CountDownLatch> child = context.spawn(Sleeper.SPEC);
            context.watch(child, gone -> 0);
            child.tell(answered);
          }
        };
    node.spawn(Integer.class, () -> parent).tell(count);
    Check.await(answered);
    return node::close;
  }

  private static Teardown timers(Node node, int count) throws Exception {
    Handle<Timing> timekeeper = node.spawn(Timing.class, Timekeeper::new);
    var pend = new Timing.Pend(count, new CountDownLatch(1));
    timekeeper.tell(pend);
    Check.await(pend.started());
    return () -> Check.await(node.stop(timekeeper).toCompletableFuture());
  }

  private static Teardown backlog(Node node, int count) {
    var gate = new CompletableFuture<Boolean>();
    var counter = new Counter();
    Spec<Counting> gated =
        Spec.of(
            Counting.class,
            () ->
                (context, first) -> {
                  context.await(gate);
                  context.become(counter);
                });
    Handle<Counting> service = node.spawn(gated.on(Dispatcher.sequential()));
    var increment = new Counting.Increment();
    for (int i = 0; i <= count; i++) {
      service.tell(increment);
    }
    var take = new Counting.Take(new CompletableFuture<>());
    service.tell(take);
    return () -> {
      gate.complete(true);
      Check.equal("The backlog that was handled", count, Check.await(take.count()));
    };
  }
}
