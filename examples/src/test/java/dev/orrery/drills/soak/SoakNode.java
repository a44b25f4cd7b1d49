package dev.orrery.drills.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.orrery.CallException;
import dev.orrery.Entities;
import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.Cluster;
import dev.orrery.drills.Commands;
import dev.orrery.drills.LiveHeap;
import dev.orrery.net.Gate;
import io.vertx.core.VertxOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** A node on which services, names, timers, entities and connections keep coming and going. */
public final class SoakNode {
  private static final Key<Ping> ANCHORS = Key.of("anchors", Ping.class);
  private static final Key<Ping> ENTITIES = Key.of("entities", Ping.class);
  private static final Key<Life> MAYFLIES = Key.of("mayflies", Life.class);
  private static final Spec<Ping> ECHO =
      Spec.of(Ping.class, () -> (context, ping) -> ping.reply().complete(true));

  record Ping(Reply<Boolean> reply) {}

  enum Life {
    TICK,
    END
  }

  /** Takes hold of all that a service can, and stops without letting go of any of it. */
  private record Mayfly(List<Handle<Ping>> anchors) implements Service<Life> {
    @Override
    public void onStart(ServiceContext<Life> context) {
      context.spawn(ECHO);
      context.every(Duration.ofMillis(10), Life.TICK);
      context.after(Duration.ofHours(1), Life.TICK);
      context.after(Duration.ofMillis(50), Life.END);
      context.node().group(MAYFLIES).join(context.self());
      context
          .node()
          .topic(Key.of("topic/" + UUID.randomUUID(), Life.class))
          .subscribe(context.self());
      anchors.forEach(anchor -> context.watch(anchor, terminated -> Life.TICK));
    }

    @Override
    public void receive(ServiceContext<Life> context, Life message) {
      if (message == Life.END) {
        context.stop();
      }
    }
  }

  private final Cluster cluster = Cluster.join();
  private final Node node = cluster.node();
  private final Group<Ping> anchors = node.group(ANCHORS);
  private final Entities<Ping> entities =
      cluster.entities(
          ENTITIES, id -> ECHO, Hosting.anywhere().passivation(Duration.ofMillis(200)));
  private final InetAddress host = InetAddress.getLoopbackAddress();
  private final int port =
      Gate.lines()
          .listen(
              node,
              new InetSocketAddress(host, 0),
              peer -> Spec.of(String.class, () -> (context, line) -> peer.out().tell(line)))
          .port();
  private final AtomicLong rounds = new AtomicLong();
  private Thread churn;

  public static void main(String[] args) throws IOException {
    SoakNode soak = new SoakNode();
    // Vert.x gives each task a new thread until its pool is full, and a member's removal is a task.
    for (int i = 0; i < VertxOptions.DEFAULT_WORKER_POOL_SIZE; i++) {
      soak.node.vertx().executeBlocking(() -> true, false).await();
    }
    soak.anchors.join(soak.node.spawn(ECHO));
    Runtime.getRuntime().addShutdownHook(new Thread(soak.cluster::close));
    Commands.serve(words -> soak.handle(words.getFirst()));
  }

  private Object handle(String command) throws InterruptedException {
    return switch (command) {
      case "churn" -> {
        churn = Thread.ofPlatform().daemon().start(this::churn);
        yield true;
      }
      case "pause" -> {
        churn.interrupt();
        churn.join();
        yield true;
      }
      case "members" -> cluster.members().size();
      case "mayflies" -> node.group(MAYFLIES).members().size();
      case "rounds" -> rounds.get();
      case "heap" -> LiveHeap.bytes() >> 10;
      case "threads" -> ManagementFactory.getThreadMXBean().getThreadCount();
      case "files" ->
          ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getOpenFileDescriptorCount();
      default -> throw new IllegalArgumentException("Unknown command: " + command);
    };
  }

  private void churn() {
    try {
      while (true) {
        round();
        Thread.sleep(Duration.ofMillis(10));
      }
    } catch (InterruptedException paused) {
      // The drill is about to measure.
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private void round() throws IOException {
    String id = UUID.randomUUID().toString();
    node.spawn(
        Spec.of(Life.class, () -> new Mayfly(anchors.members())).named(Key.of(id, Life.class)));
    try (Socket socket = new Socket(host, port)) {
      socket.getOutputStream().write((id + "\n").getBytes(UTF_8));
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      if (!id.equals(in.readLine())) {
        throw new IOException("The gate did not echo " + id);
      }
    }
    try {
      anchors.call(Ping::new);
      entities.get(id).call(Ping::new, Duration.ofMillis(200));
      rounds.incrementAndGet();
    } catch (CallException whileMembersChange) {
      // Only whole rounds are counted.
    }
  }
}
