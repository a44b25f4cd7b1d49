package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Running;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The units that run on this node, and the two ways in which one goes. A hand-over withdraws it,
 * awaits each peer's marker, drains it and only then releases its lease, so the next holder starts
 * after the last message here. A lapse stops it at once.
 *
 * <p>Units that drain together may wait for each other's calls. Such a unit reopens, and tries
 * again after a random pause, by when the others have most often moved or reopened as well.
 */
final class Holdings {
  private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);

  private static final long STALL_NANOS = 100_000_000;
  private static final long LONGEST_REOPENING_NANOS = 600_000_000;

  /** One unit, from when its lease is won until its instances have stopped. */
  static final class Holding {
    final Unit unit;
    final Lease lease;
    final Running running;
    volatile UnitState state = UnitState.SERVING;
    private long deadline;
    private boolean drainedBefore;
    private long drainBy;
    private long flush;
    private Set<NodeId> awaited = Set.of();

    private Holding(Unit unit, Lease lease, Running running) {
      this.unit = unit;
      this.lease = lease;
      this.running = running;
    }
  }

  private final NodeId self;
  private final PlacementSettings settings;
  private final LongSupplier nanoClock;
  private final Executor loop;
  private final RandomGenerator random;
  private final Consumer<Unit> gone;
  private final Map<Unit, Holding> holdings = new LinkedHashMap<>();
  private long flushes;
  private long acquired;
  private long handedOver;
  private long lapsed;

  /** Tells {@code gone} of each unit that no longer needs its lease. */
  Holdings(
      NodeId self,
      PlacementSettings settings,
      LongSupplier nanoClock,
      Executor loop,
      RandomGenerator random,
      Consumer<Unit> gone) {
    this.self = self;
    this.settings = settings;
    this.nanoClock = nanoClock;
    this.loop = loop;
    this.random = random;
    this.gone = gone;
  }

  void start(Unit unit, Lease lease, Hosted hosted) {
    Running running =
        hosted.start(unit.shard(), lease::isValid, () -> loop.execute(() -> stopped(unit, lease)));
    holdings.put(unit, new Holding(unit, lease, running));
    acquired++;
  }

  /** Withdraws the units, and returns the id of the flush that the caller sends to the peers. */
  long handOver(List<Holding> leaving, Set<NodeId> peers) {
    flushes++;
    for (Holding holding : leaving) {
      holding.running.withdraw();
      holding.flush = flushes;
      holding.awaited = new HashSet<>(peers);
      enter(holding, UnitState.AWAITING_MARKERS, settings.markerNanos());
    }
    return flushes;
  }

  /** Nothing more will come from the peer by way of what was withdrawn up to that flush. */
  void marked(NodeId peer, long flush) {
    for (Holding holding : holdings.values()) {
      if (holding.state == UnitState.AWAITING_MARKERS && holding.flush <= flush) {
        holding.awaited.remove(peer);
      }
    }
  }

  /** Takes each step that a marker or the clock allows, and tells whether there was one. */
  boolean advance() {
    long now = nanoClock.getAsLong();
    boolean stepped = false;
    for (Holding holding : all()) {
      UnitState before = holding.state;
      boolean late = now - holding.deadline >= 0;
      if (before == UnitState.ABORTING || before == UnitState.LAPSED) {
        if (late) {
          LOG.error(
              "Node {} gives up {} although a handler of it is still running", self, holding.unit);
          stopped(holding.unit, holding.lease);
        }
      } else if (!holding.lease.isValid()) {
        lapsed++;
        abort(holding, UnitState.LAPSED);
      } else if (before == UnitState.AWAITING_MARKERS && (late || holding.awaited.isEmpty())) {
        drain(holding, now);
      } else if (before == UnitState.DRAINING && late) {
        checkDrain(holding, now);
      }
      stepped |= holding.state != before || isDueAgain(holding);
    }
    return stepped;
  }

  /** Whether a unit that was reopened is to be handed over once more. */
  boolean isDueAgain(Holding holding) {
    return holding.state == UnitState.REOPENED && nanoClock.getAsLong() - holding.deadline >= 0;
  }

  private void drain(Holding holding, long now) {
    if (!holding.drainedBefore) {
      holding.drainedBefore = true;
      holding.drainBy = now + settings.drainNanos();
    }
    enter(holding, UnitState.DRAINING, STALL_NANOS);
    holding.running.drain();
  }

  private void checkDrain(Holding holding, long now) {
    if (now - holding.drainBy >= 0) {
      LOG.warn(
          "Node {} stops {}, which did not finish its messages within"
              + " orrery.cluster.placement.drain-timeout; the rest become dead letters",
          self,
          holding.unit);
      abort(holding, UnitState.ABORTING);
    } else if (holding.running.reopenIfStalled()) {
      enter(holding, UnitState.REOPENED, random.nextLong(LONGEST_REOPENING_NANOS));
    } else {
      enter(holding, UnitState.DRAINING, STALL_NANOS);
    }
  }

  List<Holding> all() {
    return new ArrayList<>(holdings.values());
  }

  @Nullable Holding get(Unit unit) {
    return holdings.get(unit);
  }

  Collection<Unit> units() {
    return holdings.keySet();
  }

  PlacementView.Counters counters() {
    return new PlacementView.Counters(acquired, handedOver, lapsed);
  }

  private void abort(Holding holding, UnitState state) {
    enter(holding, state, settings.terms().leaseNanos());
    holding.running.abort();
  }

  private void enter(Holding holding, UnitState state, long limitNanos) {
    holding.state = state;
    holding.deadline = nanoClock.getAsLong() + limitNanos;
  }

  /** The lease tells this run of the unit from a later one. */
  private void stopped(Unit unit, Lease lease) {
    Holding holding = holdings.get(unit);
    if (holding != null && holding.lease == lease) {
      holdings.remove(unit);
      handedOver += holding.state == UnitState.LAPSED ? 0 : 1;
      gone.accept(unit);
    }
  }
}
