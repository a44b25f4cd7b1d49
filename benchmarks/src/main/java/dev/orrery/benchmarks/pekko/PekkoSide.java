package dev.orrery.benchmarks.pekko;

import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Counting;
import dev.orrery.benchmarks.load.Idle;
import dev.orrery.benchmarks.load.Latency;
import dev.orrery.benchmarks.load.Outages;
import dev.orrery.benchmarks.load.Relay;
import dev.orrery.benchmarks.load.Timing;
import dev.orrery.benchmarks.load.Tree;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Postgres;
import dev.orrery.benchmarks.measure.Scratch;
import dev.orrery.benchmarks.measure.Side;
import dev.orrery.benchmarks.measure.Workload;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Pekko, with its defaults or tuned. */
public final class PekkoSide implements Side {
  private final PekkoSettings settings;
  private @Nullable PekkoPair pair;

  /** Starts nothing until it runs a workload. */
  public PekkoSide(boolean tuned) {
    settings = new PekkoSettings(tuned);
  }

  @Override
  public void run(Workload workload, Meter meter) throws Exception {
    switch (workload) {
      case PING_PONG -> Relay.pingPong(meter, Station.rings(settings.local()));
      case PAIRS -> Relay.pairs(meter, Station.rings(settings.local()));
      case RING -> Relay.ring(meter, Station.rings(settings.local()));
      case COUNTING -> Counting.measure(meter, Counter.spawn(settings.local()));
      case SPAWN_TREE -> Tree.measure(meter, Branch.grower(settings.local()));
      case CALL_100, ASK_100 ->
          Calls.measure(meter, Caller.withCallees(settings.local(), Calls.CALLERS));
      case CALL_1 -> Calls.measure(meter, Caller.withCallees(settings.local(), 1));
      case TIMER_START_CANCEL -> Timing.startAndCancel(meter, Timekeeper.spawn(settings.local()));
      case TIMER_LATENESS -> Timing.lateness(meter, Timekeeper.spawn(settings.withFineTimers()));
      case IDLE_ACTOR -> Sleeper.measureHeap(meter, settings.local());
      case IDLE_NODE ->
          Idle.cpuAndThreads(meter, Calls.batch(Caller.withCallees(settings.local(), 8)));
      case REMOTE_STREAM -> pair().streamPayloads(meter);
      case REMOTE_RECORDS -> pair().streamOrders(meter);
      case REMOTE_ROUND_TRIP -> Calls.measureFirst(meter, pair().callers());
      case REMOTE_LATENCY -> Latency.measure(meter, pair().asker());
      case REMOTE_STREAM_TLS -> {
        try (var scratch = Scratch.create();
            var secure = new PekkoPair(settings, Certificate.create(scratch.folder()))) {
          secure.streamPayloads(meter);
        }
      }
      case ENTITY_CALLS -> PekkoTrio.calls(meter, settings);
      case DURABLE_POSTGRES -> Postgres.inOwnSchema(url -> Appender.measure(meter, settings, url));
      case LAUNCH -> PekkoTrio.launch(meter, settings);
      case COLD_START -> Outages.coldStart(meter, new PekkoShards(settings));
      case TAKE_OVER_KILL -> Outages.takeOver(meter, new PekkoShards(settings), Jvm::kill);
      case TAKE_OVER_FREEZE -> Outages.takeOver(meter, new PekkoShards(settings), Jvm::freeze);
      default -> throw new IllegalArgumentException("Pekko takes no part in " + workload);
    }
  }

  private PekkoPair pair() throws Exception {
    if (pair == null) {
      pair = new PekkoPair(settings, null);
    }
    return pair;
  }

  @Override
  public void close() throws IOException {
    if (pair != null) {
      pair.close();
    }
  }
}
