package dev.orrery.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A service that records what it gets and runs the test's scripts, and the test's way to it. */
final class Subject implements Service<Job> {
  interface Script {
    void run(ServiceContext<Job> context) throws Exception;
  }

  interface Answering {
    void run(ServiceContext<Job> context, Reply<String> reply) throws Exception;
  }

  /** Lets a held service go on. */
  interface Hold extends AutoCloseable {
    @Override
    void close();
  }

  final Key<Job> key;
  final Queue<Object> seen = new ConcurrentLinkedQueue<>();

  /** The handle on the service's own node. */
  Handle<Job> own;

  /** The handle on the test's node. */
  Handle<Job> handle;

  private final List<Answering> scripts = new CopyOnWriteArrayList<>();

  Subject() {
    this(Key.of("subject-" + UUID.randomUUID(), Job.class));
  }

  Subject(Key<Job> key) {
    this.key = key;
  }

  Subject start(Node home, Node caller, UnaryOperator<Spec<Job>> refine) {
    own = home.spawn(refine.apply(Spec.of(Job.class, () -> this).named(key)));
    handle = caller.lookup(key).call(Job.Identify::new, Waiting.PATIENCE);
    return this;
  }

  Job run(Script script) {
    return new Job.Run(add((context, none) -> script.run(context)));
  }

  Function<Reply<String>, Job> answer(Answering script) {
    int number = add(script);
    return reply -> new Job.Answer(number, reply);
  }

  private synchronized int add(Answering script) {
    scripts.add(script);
    return scripts.size() - 1;
  }

  /** Returns once the service's thread is held in a handler. */
  Hold hold() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    handle.tell(
        run(
            context -> {
              entered.complete(null);
              released.orTimeout(60, SECONDS).join();
            }));
    Waiting.resultOf(entered);
    return () -> released.complete(null);
  }

  /** Has the service watch the handle, and record it with the reason when it terminates. */
  void watch(Handle<?> watched) {
    handle.tell(
        run(
            context ->
                context.watch(
                    watched, end -> run(c -> seen.add(List.of(end.handle(), end.reason()))))));
    settled();
  }

  /** What the service has recorded once it has handled all that the test's thread has sent. */
  List<Object> settled() {
    CompletableFuture<Void> reached = new CompletableFuture<>();
    assertThat(handle.send(run(context -> reached.complete(null))))
        .succeedsWithin(Waiting.PATIENCE);
    Waiting.resultOf(reached);
    return List.copyOf(seen);
  }

  @Override
  public void receive(ServiceContext<Job> context, Job job) throws Exception {
    switch (job) {
      case Job.Note note -> seen.add(note.number());
      case Job.NoteAndAnswer(int number, Reply<Integer> reply) -> {
        seen.add(number);
        reply.complete(number);
      }
      case Job.Run(int script) -> scripts.get(script).run(context, null);
      case Job.Answer(int script, Reply<String> reply) -> scripts.get(script).run(context, reply);
      case Job.Identify(Reply<Handle<Job>> reply) -> reply.complete(context.self());
      case Job.Relay(List<Handle<Job>> route, Reply<String> reply) -> reply.complete(relay(route));
      case Job.Traced(long threadId) -> seen.add(threadId == Thread.currentThread().threadId());
    }
  }

  private static String relay(List<Handle<Job>> route) {
    if (route.isEmpty()) {
      return "end";
    }
    List<Handle<Job>> rest = List.copyOf(route.subList(1, route.size()));
    try {
      return route.getFirst().call(reply -> new Job.Relay(rest, reply), Waiting.NEVER);
    } catch (CallException e) {
      return e.reason() + ": " + e.getMessage();
    }
  }
}
