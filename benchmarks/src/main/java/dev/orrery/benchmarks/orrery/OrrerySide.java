package dev.orrery.benchmarks.orrery;

import dev.orrery.Node;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Counting;
import dev.orrery.benchmarks.load.Idle;
import dev.orrery.benchmarks.load.Relay;
import dev.orrery.benchmarks.load.Timing;
import dev.orrery.benchmarks.load.Tree;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Side;
import dev.orrery.benchmarks.measure.Workload;
import java.io.IOException;
import java.util.function.Consumer;

/** Orrery. Its nodes end with the JVM, as Pekko's systems do. */
public final class OrrerySide implements Side {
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
      case CALL_1 -> Calls.measure(meter, Caller.withCallees(Node.start(), 1));
      case TIMER_START_CANCEL -> Timing.startAndCancel(meter, timekeeper());
      case TIMER_LATENESS -> Timing.lateness(meter, timekeeper());
      case IDLE_ACTOR -> Sleeper.measureHeap(meter, Node.start());
      case IDLE_NODE -> Idle.cpuAndThreads(meter, Calls.batch(Caller.withCallees(Node.start(), 8)));
      case SCALE -> Scale.measure(meter);
      default -> throw new UnsupportedOperationException(workload + " is not written yet");
    }
  }

  private static Consumer<Timing> timekeeper() {
    return Node.start().spawn(Timing.class, Timekeeper::new)::tell;
  }

  @Override
  public void close() throws IOException {}
}
