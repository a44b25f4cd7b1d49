package dev.orrery.benchmarks.orrery;

import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.benchmarks.load.Calls;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Asks, pipes the answer to itself, and asks again, as Pekko's caller does. */
final class Asker implements Service<Object> {
  private final Handle<Next> callee;
  private CompletableFuture<Long> lastAnswer = new CompletableFuture<>();
  private long left;

  private Asker(Handle<Next> callee) {
    this.callee = callee;
  }

  static List<Consumer<Calls>> withCallees(Node node, int count) {
    return Stream.generate(() -> node.spawn(Next.CALLEE))
        .limit(count)
        .<Consumer<Calls>>map(callee -> node.spawn(Object.class, () -> new Asker(callee))::tell)
        .toList();
  }

  @Override
  public void receive(ServiceContext<Object> context, Object message) {
    if (message instanceof Long answer) {
      if (--left == 0) {
        lastAnswer.complete(answer);
      } else {
        ask(context, answer);
      }
    } else if (message instanceof Calls job) {
      left = job.count();
      lastAnswer = job.lastAnswer();
      ask(context, 0);
    } else if (message instanceof Throwable error) {
      lastAnswer.completeExceptionally(error);
    }
  }

  private void ask(ServiceContext<Object> context, long number) {
    context.pipe(
        callee.ask(Next.after(number), Calls.TIMEOUT),
        (answer, error) -> answer == null ? error : answer);
  }
}
