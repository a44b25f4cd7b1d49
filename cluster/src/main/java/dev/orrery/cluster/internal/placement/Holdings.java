package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.History.Change;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Running;
import dev.orrery.internal.service.Lease;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The units that run on this node, and the two ways in which one goes. A hand-over withdraws it,
 * awaits each peer's marker, drains it and only then releases its lease, so the next holder starts
 * after the last message here. The loss of its lease stops it at once.
 *
 * <p>Units that drain together may wait for each other's calls. Such a unit reopens, and tries
 * again after a random pause, by when the others have most often moved or reopened as well.
 */
final class Holdings {
  private static final long STALL_NANOS = 100_000_000;
  private static final long LONGEST_REOPENING_NANOS = 600_000_000;

  interface Listener {
    /** The unit no longer needs its lease. */
    void gone(Unit unit);

    String causeOfLapse();
  }

  /** One unit, from when its lease is won until its instances have stopped. */
  static final class Holding {
    final Unit unit;
    final TimedLease lease;
    final Running running;
    volatile UnitState state = UnitState.SERVING;

    /** Why it is not simply serving; otherwise empty. */
    volatile String cause = "";

    private volatile boolean suspended;
    private boolean kept;
    private long deadline;
    private boolean drainedBefore;
    private long drainBy;
    private long flush;

    private Holding(Unit unit, TimedLease lease, Running running) {
      this.unit = unit;
      this.lease = lease;
      this.running = running;
    }

    UnitState stateToShow() {
      return suspended && !isStopping() ? UnitState.SUSPENDED : state;
    }

    private boolean isStopping() {
      return state == UnitState.ABORTING || state == UnitState.STUCK || state == UnitState.LAPSED;
    }
  }

  private final PlacementSettings settings;
  private final LongSupplier nanoClock;
  private final Executor loop;
  private final RandomGenerator random;
  private final History history;
  private final Listener listener;

  /** Other threads only look units up. */
  private final Map<Unit, Holding> holdings = Collections.synchronizedMap(new LinkedHashMap<>());

  /** Those that await something. The rest need a look only when a lease may have run out. */
  private final Set<Holding> going = new LinkedHashSet<>();

  /** The peers whose marker each flush still waits for. */
  private final NavigableMap<Long, Set<NodeId>> awaited = new TreeMap<>();

  private final AtomicLong acquired = new AtomicLong();
  private final AtomicLong handedOver = new AtomicLong();
  private final AtomicLong lapsed = new AtomicLong();
  private final AtomicLong suspensions = new AtomicLong();
  private long checkLeasesAt;
  private long flushes;

  Holdings(
      PlacementSettings settings,
      LongSupplier nanoClock,
      Executor loop,
      RandomGenerator random,
      History history,
      Listener listener) {
    this.settings = settings;
    this.nanoClock = nanoClock;
    this.loop = loop;
    this.random = random;
    this.history = history;
    this.listener = listener;
    this.checkLeasesAt = nanoClock.getAsLong();
  }

  void start(Unit unit, TimedLease lease, Hosted hosted) {
    Running running =
        hosted.start(unit.shard(), lease, () -> loop.execute(() -> stopped(unit, lease)));
    holdings.put(unit, new Holding(unit, lease, running));
    acquired.incrementAndGet();
    checkLeasesWithin(lease.nanosLeft());
  }

  /** Withdraws a unit. The caller then sends the peers a {@link #flush}. */
  void handOver(Holding holding, String cause) {
    if (holding.state == UnitState.SERVING) {
      holding.cause = cause;
      history.note(Change.HANDED_OVER, cause, holding.unit);
    }
    holding.running.withdraw();
    holding.flush = flushes + 1;
    enter(holding, UnitState.AWAITING_MARKERS, settings.markerNanos());
  }

  /**
   * Withdraws a unit from the peers alone, unless that is done, and tells whether it did. It serves
   * on for this node, which is leaving, until that has closed.
   */
  boolean keep(Holding holding) {
    if (holding.kept) {
      return false;
    }
    holding.kept = true;
    holding.cause = "this node is leaving, and no other can take it";
    holding.running.withdrawFromPeers();
    holding.flush = flushes + 1;
    enter(holding, UnitState.SERVING, settings.markerNanos());
    return true;
  }

  /** The id of a flush to those peers, which follows the units withdrawn since the last. */
  long flush(Set<NodeId> peers) {
    flushes++;
    if (!peers.isEmpty()) {
      awaited.put(flushes, new HashSet<>(peers));
    }
    return flushes;
  }

  /** Nothing more will come from the peer by way of what was withdrawn up to that flush. */
  void marked(NodeId peer, long flush) {
    awaited.headMap(flush, true).values().removeIf(peers -> peers.remove(peer) && peers.isEmpty());
  }

  /** The units that were reopened, and are to be handed over once more. */
  List<Holding> dueAgain() {
    long now = nanoClock.getAsLong();
    return going.isEmpty()
        ? List.of()
        : going.stream()
            .filter(holding -> holding.state == UnitState.REOPENED && now - holding.deadline >= 0)
            .toList();
  }

  /** Takes each step that a marker or the clock allows. */
  void advance() {
    long now = nanoClock.getAsLong();
    if (now - checkLeasesAt >= 0) {
      checkLeasesAt = now + settings.times().leaseNanos();
      checkLeases();
    }
    if (going.isEmpty()) {
      awaited.clear();
    } else {
      List.copyOf(going).forEach(holding -> advance(holding, now));
    }
  }

  private void checkLeases() {
    String cause = null;
    for (Holding holding : holdings.values()) {
      Lease.State state = holding.lease.state();
      if (state == Lease.State.VALID) {
        checkLeasesWithin(holding.lease.nanosLeft());
      } else if (holding.state != UnitState.LAPSED) {
        cause = cause != null ? cause : listener.causeOfLapse();
        if (state == Lease.State.LOST) {
          lose(holding, cause);
        } else {
          suspend(holding, cause);
          checkLeasesWithin(STALL_NANOS);
        }
      }
    }
  }

  private void checkLeasesWithin(long nanos) {
    long at = nanoClock.getAsLong() + nanos;
    checkLeasesAt = at - checkLeasesAt < 0 ? at : checkLeasesAt;
  }

  private void advance(Holding holding, long now) {
    boolean late = now - holding.deadline >= 0;
    switch (holding.state) {
      case SERVING -> {
        if (late || !awaited.containsKey(holding.flush)) {
          going.remove(holding);
        }
      }
      case AWAITING_MARKERS -> {
        if ((late || !awaited.containsKey(holding.flush)) && holding.lease.isValid()) {
          drain(holding, now);
        }
      }
      case DRAINING -> {
        if (late) {
          checkDrain(holding, now);
        }
      }
      case ABORTING, LAPSED -> {
        if (late) {
          checkStop(holding);
        }
      }
      default -> {}
    }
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
      holding.cause =
          "it did not finish its messages within orrery.cluster.placement.drain-timeout; the rest"
              + " become dead letters";
      history.note(Change.ABORTED, holding.cause, holding.unit);
      abort(holding, UnitState.ABORTING);
    } else if (holding.running.reopenIfStalled()) {
      enter(holding, UnitState.REOPENED, random.nextLong(LONGEST_REOPENING_NANOS));
    } else {
      enter(holding, UnitState.DRAINING, STALL_NANOS);
    }
  }

  /** A handler has not ended, a whole lease after it was told to. */
  private void checkStop(Holding holding) {
    if (settings.hasArbiter() && holding.state == UnitState.ABORTING) {
      holding.cause =
          "a handler is still running, so this node keeps the lease, and no other can take over"
              + " until the handler or this node ends";
      holding.state = UnitState.STUCK;
      history.note(Change.STUCK, holding.cause, holding.unit);
    } else {
      history.note(Change.STUCK, "it gives up although a handler is still running", holding.unit);
      stopped(holding.unit, holding.lease);
    }
  }

  private void suspend(Holding holding, String cause) {
    if (!holding.suspended && !holding.isStopping()) {
      holding.suspended = true;
      holding.cause = cause;
      suspensions.incrementAndGet();
      history.note(Change.SUSPENDED, cause, holding.unit);
    }
  }

  void resume(Unit unit) {
    Holding holding = holdings.get(unit);
    if (holding != null && !holding.isStopping()) {
      suspend(holding, "its lease was renewed late, or the wall clock has jumped");
      holding.suspended = false;
      holding.cause = "";
      history.note(Change.RESUMED, "a majority of the voters has answered", unit);
      holding.running.resume();
    }
  }

  void lose(Unit unit, String cause) {
    Holding holding = holdings.get(unit);
    if (holding != null && holding.state != UnitState.LAPSED) {
      lose(holding, cause);
    }
  }

  private void lose(Holding holding, String cause) {
    holding.lease.end();
    holding.cause = cause;
    lapsed.incrementAndGet();
    history.note(Change.LOST, cause, holding.unit);
    abort(holding, UnitState.LAPSED);
  }

  /** Any thread may ask. */
  @Nullable Holding get(Unit unit) {
    return holdings.get(unit);
  }

  /** Whether no unit is on its way out. */
  boolean isSteady() {
    return going.isEmpty();
  }

  /** Gives up the units that the node has kept until its services had all stopped. */
  void nodeClosed() {
    for (Holding holding : List.copyOf(holdings.values())) {
      if (holding.running.instances() == 0) {
        stopped(holding.unit, holding.lease);
      }
    }
  }

  /** Any thread may ask. */
  PlacementView.Counters counters() {
    return new PlacementView.Counters(
        acquired.get(), handedOver.get(), lapsed.get(), suspensions.get());
  }

  private void abort(Holding holding, UnitState state) {
    boolean wasStopping = holding.isStopping();
    enter(holding, state, settings.times().leaseNanos());
    if (!wasStopping) {
      holding.running.abort();
    }
  }

  private void enter(Holding holding, UnitState state, long limitNanos) {
    holding.state = state;
    holding.deadline = nanoClock.getAsLong() + limitNanos;
    going.add(holding);
  }

  /** The lease tells this run of the unit from a later one. */
  private void stopped(Unit unit, TimedLease lease) {
    Holding holding = holdings.get(unit);
    if (holding != null && holding.lease == lease) {
      holdings.remove(unit);
      going.remove(holding);
      handedOver.addAndGet(holding.state == UnitState.LAPSED ? 0 : 1);
      listener.gone(unit);
    }
  }
}
