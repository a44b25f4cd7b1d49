package dev.orrery.benchmarks.orrery;

import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Spec;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Latency;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import dev.orrery.cluster.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A member here, and an {@link OrreryServer} in another process. */
final class OrreryPair implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(Check.PATIENCE_SECONDS);

  private final Jvm server;
  private final Node node;
  private final Handle<Next> callee;

  OrreryPair(@Nullable Certificate certificate) throws IOException {
    List<Integer> ports = Ports.free(2);
    Stream<?> folder = Stream.ofNullable(certificate).map(Certificate::folder);
    server = Jvm.peer(OrreryServer.class, Stream.concat(ports.stream(), folder).toList());
    node = Cluster.join(OrreryServer.settings(ports.getLast(), ports, certificate)).node();
    callee = node.lookup(OrreryServer.CALLEE);
    awaitHolder(callee);
  }

  private static void awaitHolder(Handle<Next> handle) {
    Instant end = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        Check.equal("The first answer", 1, handle.call(Next.after(0), PATIENCE));
        return;
      } catch (CallException e) {
        if (e.reason() != Reason.NO_HOLDER || Instant.now().isAfter(end)) {
          throw e;
        }
      }
    }
  }

  <M> void stream(Meter meter, Key<M> key, LongFunction<M> message) throws Exception {
    var window = new Window(Window.BLOCKS);
    node.spawn(
        Spec.of(Long.class, () -> (context, inOrder) -> window.acknowledge(inOrder))
            .named(OrreryServer.sourceOf(key)));
    Handle<M> sink = node.lookup(key);
    window.measure(meter, number -> sink.tell(message.apply(number)));
  }

  void flow(Meter meter) throws Exception {
    node.lookup(OrreryServer.FLOWS).<Boolean>call(OrreryServer.ServeFlows::new, PATIENCE);
    Flows.measure(meter, node);
  }

  List<Consumer<Calls>> callers() {
    return Caller.spawn(node, Calls.CALLERS, index -> callee);
  }

  Latency.Asker asker() {
    return (number, answer) -> {
      var unused =
          callee
              .ask(Next.after(number), Calls.TIMEOUT)
              .whenComplete((next, failure) -> answer.accept(failure == null ? next : -1));
    };
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
