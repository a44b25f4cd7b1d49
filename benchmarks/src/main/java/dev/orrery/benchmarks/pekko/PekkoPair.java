package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Latency;
import dev.orrery.benchmarks.load.Order;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.UntypedAbstractActor;
import org.jspecify.annotations.Nullable;

/** An actor system here, and a {@link PekkoServer} in another process. */
final class PekkoPair implements AutoCloseable {
  /** Artery drops what does not fit its outbound queue, which by default holds 3,072 messages. */
  private static final int DEFAULT_QUEUE_BLOCKS = 3;

  private final int blocks;
  private final Jvm server;
  private final ActorSystem system;
  private final ActorRef sink;
  private final ActorRef callee;

  PekkoPair(PekkoSettings settings, @Nullable Certificate certificate) throws Exception {
    List<Integer> ports = Ports.free(2);
    List<Object> args = new ArrayList<>(List.of(settings.tuned(), ports.get(1)));
    if (certificate != null) {
      args.add(certificate.folder());
    }
    blocks = settings.tuned() ? Window.BLOCKS : DEFAULT_QUEUE_BLOCKS;
    server = Jvm.peer(PekkoServer.class, args);
    system = settings.remote(ports.get(0), certificate);
    String user =
        "pekko://" + PekkoSettings.SYSTEM + "@" + Ports.HOST + ":" + ports.get(1) + "/user/";
    sink = resolve(system, user + "sink");
    callee = resolve(system, user + "callee");
  }

  /** Sending to a resolved reference is much quicker than through a selection. */
  private static ActorRef resolve(ActorSystem system, String path) throws Exception {
    long end = System.nanoTime() + Duration.ofSeconds(Check.PATIENCE_SECONDS).toNanos();
    while (true) {
      try {
        return Check.await(
            system.actorSelection(path).resolveOne(Duration.ofMillis(500)).toCompletableFuture());
      } catch (ExecutionException notYet) {
        if (System.nanoTime() - end > 0) {
          throw notYet;
        }
      }
    }
  }

  void streamPayloads(Meter meter) throws Exception {
    stream(meter, Window::payload);
  }

  void streamOrders(Meter meter) throws Exception {
    stream(meter, Order::numbered);
  }

  private void stream(Meter meter, LongFunction<Object> message) throws Exception {
    var window = new Window(blocks);
    var opened = new CountDownLatch(1);
    sink.tell("open", system.actorOf(Props.create(Source.class, () -> new Source(window, opened))));
    Check.await(opened);
    // With no sender, there is no second path to write and resolve.
    window.measure(meter, number -> sink.tell(message.apply(number), ActorRef.noSender()));
  }

  List<Consumer<Calls>> callers() {
    return Stream.generate(() -> Caller.spawn(system, callee)).limit(Calls.CALLERS).toList();
  }

  Latency.Asker asker() {
    return (number, answer) -> Callee.ask(callee, number, answer);
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  /** Hears from the sink. */
  private static final class Source extends UntypedAbstractActor {
    private final Window window;
    private final CountDownLatch opened;

    Source(Window window, CountDownLatch opened) {
      this.window = window;
      this.opened = opened;
    }

    @Override
    public void onReceive(Object message) {
      if (message instanceof Long inOrder) {
        window.acknowledge(inOrder);
      } else {
        opened.countDown();
      }
    }
  }
}
