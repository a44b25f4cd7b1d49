package dev.orrery.benchmarks.orrery;

import dev.orrery.Node;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Counting;
import dev.orrery.benchmarks.load.Idle;
import dev.orrery.benchmarks.load.Latency;
import dev.orrery.benchmarks.load.Order;
import dev.orrery.benchmarks.load.Relay;
import dev.orrery.benchmarks.load.Timing;
import dev.orrery.benchmarks.load.Tree;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Side;
import dev.orrery.benchmarks.measure.Workload;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Orrery. Its nodes end with the JVM, as Pekko's systems do. */
public final class OrrerySide implements Side {
  private @Nullable OrreryPair members;

  /** Starts nothing until it runs a workload. */
  public OrrerySide() {}

  @Override
  public void run(Workload workload, Meter meter) throws Exception {
    switch (workload) {
      case PING_PONG -> Relay.pingPong(meter, Station.rings(Node.start()));
      case PAIRS -> Relay.pairs(meter, Station.rings(Node.start()));
      case RING -> Relay.ring(meter, Station.rings(Node.start()));
      case COUNTING ->
          Counting.measure(meter, Node.start().spawn(Counting.class, Counter::new)::tell);
      case SPAWN_TREE -> Tree.measure(meter, Branch.grower(Node.start()));
      case CALL_100 -> Calls.measure(meter, Caller.withCallees(Node.start(), Calls.CALLERS));
      case ASK_100 -> Calls.measure(meter, Asker.withCallees(Node.start(), Calls.CALLERS));
      case CALL_1 -> Calls.measure(meter, Caller.withCallees(Node.start(), 1));
      case TIMER_START_CANCEL -> Timing.startAndCancel(meter, timekeeper());
      case TIMER_LATENESS -> Timing.lateness(meter, timekeeper());
      case IDLE_ACTOR -> Sleeper.measureHeap(meter, Node.start());
      case IDLE_NODE -> Idle.cpuAndThreads(meter, Calls.batch(Caller.withCallees(Node.start(), 8)));
      case REMOTE_STREAM -> members().stream(meter, OrreryServer.PAYLOADS, Window::payload);
      case REMOTE_RECORDS -> members().stream(meter, OrreryServer.ORDERS, Order::numbered);
      case REMOTE_FLOW -> members().flow(meter);
      case REMOTE_STREAM_TLS -> streamOverTls(meter);
      case REMOTE_ROUND_TRIP -> Calls.measureFirst(meter, members().callers());
      case REMOTE_LATENCY -> Latency.measure(meter, members().asker());
      case ENTITY_CALLS -> OrreryTrio.calls(meter);
      case IDLE_MEMBER -> Idle.cpuAndThreads(meter, Calls.batch(members().callers()));
      case DURABLE_SQLITE -> Appender.measureSqlite(meter);
      case DURABLE_POSTGRES -> Postgres.inOwnSchema(url -> Appender.measure(meter, url));
      case DURABLE_FEATURES -> DurableFeatures.measure(meter);
      case DURABLE_PROCESSES -> Postgres.inOwnSchema(url -> JournalWriters.measure(meter, url));
      case SHOP -> Postgres.inOwnSchema(url -> Shop.measure(meter, url));
      case LAUNCH -> OrreryTrio.launch(meter);
      case CLUSTER_START -> ClusterStart.measure(meter);
      case TEST_CLUSTER -> Simulated.measure(meter);
      case COLD_START, TAKE_OVER_KILL, TAKE_OVER_FREEZE, HAND_OVER, MAJORITY_LOST ->
          OrreryShards.measure(workload, meter);
      case OVERLOAD -> Overload.measure(meter);
      case SCALE -> Scale.measure(meter);
    }
  }

  private static Consumer<Timing> timekeeper() {
    return Node.start().spawn(Timing.class, Timekeeper::new)::tell;
  }

  private static void streamOverTls(Meter meter) throws Exception {
    try (var files = Scratch.create();
        var secured = new OrreryPair(Certificate.create(files.folder()))) {
      secured.stream(meter, OrreryServer.PAYLOADS, Window::payload);
    }
  }

  private OrreryPair members() throws IOException {
    if (members == null) {
      members = new OrreryPair(null);
    }
    return members;
  }

  @Override
  public void close() throws IOException {
    if (members != null) {
      members.close();
    }
  }
}
