package dev.orrery.benchmarks.orrery;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.benchmarks.load.Calls;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Calls in a loop, as straight code. */
record Caller(Handle<Next> callee) implements Service<Calls> {
  static List<Consumer<Calls>> withCallees(Node node, int count) {
    return spawn(node, count, index -> node.spawn(Next.CALLEE));
  }

  static List<Consumer<Calls>> spawn(Node node, int count, IntFunction<Handle<Next>> callees) {
    return IntStream.range(0, count)
        .mapToObj(callees)
        .<Consumer<Calls>>map(callee -> node.spawn(Calls.class, () -> new Caller(callee))::tell)
        .toList();
  }

  @Override
  public Dispatcher dispatcher() {
    return Dispatcher.sequential();
  }

  @Override
  public void receive(ServiceContext<Calls> context, Calls job) {
    try {
      long number = 0;
      for (long call = 0; call < job.count(); call++) {
        number = callee.call(Next.after(number), Calls.TIMEOUT);
      }
      job.lastAnswer().complete(number);
    } catch (CallException e) {
      job.lastAnswer().completeExceptionally(e);
    }
  }
}
