package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.cluster.internal.placement.Holdings.Holding;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.UnitTable.Row;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.Hosted;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in placement: it tells its peers what it offers, stands for the vacant units that
 * fall to it, and hands over those that fall to another. {@link Leasing} decides whether it may.
 *
 * <p>It is a state machine on the link's thread. An event only notes what it learned; {@link #step}
 * then acts on all that is known, so a burst of events costs one step. Any thread may call {@link
 * #offer}, {@link #leave}, {@link #view}, {@link #problems} and {@link #isReady}.
 */
final class Placement implements LinkListener, Leasing.Listener, Holdings.Listener {
  private final Links links;
  private final PlacementSettings settings;
  private final Peers peers;
  private final Offers offers;
  private final UnitTable table;
  private final History history;
  private final Leasing leasing;
  private final Holdings holdings;
  private final Report report;
  private final Map<Layout, Hosted> offered = new HashMap<>();
  private final Set<Unit> wanted = new LinkedHashSet<>();
  private final CompletableFuture<Void> left = new CompletableFuture<>();
  private final CompletableFuture<Void> retired = new CompletableFuture<>();

  private volatile boolean awake;
  private @Nullable Departure departure;

  /** Says so while a peer's settings forbid this node to host. */
  private Optional<String> disagreement = Optional.empty();

  private boolean changed = true;
  private boolean stepQueued;
  private boolean closesNext;
  private boolean closed;

  /** Attaches itself to the links, which must not be driven yet. */
  static Placement on(
      Links links,
      PlacementSettings settings,
      Optional<Arbiter> arbiter,
      LongSupplier wallMillis,
      RandomGenerator random,
      EventLog events) {
    Clocks clocks = new Clocks(links::nanoTime, wallMillis);
    Placement placement = new Placement(links, settings, arbiter, clocks, random, events);
    links.attach(Subsystem.PLACEMENT, placement);
    return placement;
  }

  private Placement(
      Links links,
      PlacementSettings settings,
      Optional<Arbiter> arbiter,
      Clocks clocks,
      RandomGenerator random,
      EventLog events) {
    NodeId self = links.self().id();
    Times times = settings.times();
    this.links = links;
    this.settings = settings;
    this.peers = new Peers(links, message -> handle(self, message));
    this.offers = new Offers(self, settings.terms(), settings.seat());
    this.table = offers.table();
    this.history = new History(self, links::nanoTime, events);
    this.leasing =
        arbiter.isPresent()
            ? new CharterLeasing(
                arbiter.get(), times, links, clocks, random, peers, offers, history, this)
            : new ListLeasing(settings, links::nanoTime, random, peers, offers, this);
    this.holdings = new Holdings(settings, links::nanoTime, links, random, history, this);
    long patience = arbiter.isPresent() ? times.quickNanos() : times.leaseNanos();
    this.report = new Report(self, patience, offers, holdings, history, leasing.status());
  }

  /** Lets this node host the singleton or type from now on. */
  void offer(Hosted hosted, boolean quick) {
    links.execute(
        () -> {
          Layout layout = new Layout(hosted.name(), hosted.shards());
          offered.put(layout, hosted);
          offers.offer(layout);
          leasing.offered(layout, quick);
          changed();
        });
  }

  /**
   * Hands over every unit, and under a charter its seat. The stage completes on the link's thread
   * when the units have new holders, or can have none, or the deadline has passed.
   *
   * @param closing whether the node's services are about to finish their work. For their sake, the
   *     units that no other node can take then serve on until {@link #retire}
   */
  CompletionStage<Void> leave(boolean closing) {
    links.execute(
        () -> {
          if (departure == null) {
            departure = new Departure(table, links.nanoTime() + settings.leaveNanos());
            closesNext = closing;
            table.touchAll();
            changed();
          }
        });
    return left;
  }

  /**
   * Gives up what is left once the node's services have stopped. The last voter of a charter then
   * empties it, so that the next node hosts at once. A voter of a list votes until its links close.
   */
  CompletionStage<Void> retire() {
    links.execute(
        () -> {
          long longest = settings.times().grant(false) + settings.times().silenceNanos();
          departure = new Departure(table, links.nanoTime() + longest);
          closed = true;
          holdings.nodeClosed();
          changed();
        });
    return retired;
  }

  /** False while this node is on a list of voters and grants nothing yet. */
  boolean isReady() {
    return settings.hasArbiter() || settings.seat() == Terms.NO_SEAT || awake;
  }

  /** Why this node cannot host now. */
  List<String> problems() {
    return report.problems();
  }

  PlacementView view() {
    return report.view(isReady());
  }

  @Override
  public void up(Peer peer) {
    peers.add(peer);
    peers.send(List.of(peer.id()), leasing.greeting());
  }

  @Override
  public void down(Peer peer) {
    peers.remove(peer);
    long heardAt = links.nanoTime() - peer.silentNanos();
    offers.remove(peer.id(), new UnitTable.Failure(peer.ending(), heardAt));
    holdings.marked(peer.id(), Long.MAX_VALUE);
    changed();
  }

  @Override
  public void receive(Peer peer, ByteBuffer note) {
    handle(peer.id(), Wire.read(note));
  }

  @Override
  public void signalled(Peer peer, ByteBuffer signal) {
    handle(peer.id(), Wire.read(signal));
  }

  @Override
  public void tick(long nowNanos) {
    step();
  }

  private void handle(NodeId from, Message message) {
    switch (message) {
      case Flush(long id) -> peers.send(List.of(from), new Marker(id));
      case Marker(long id) -> holdings.marked(from, id);
      case Offer offer -> {
        offers.put(from, offer, links.nanoTime());
        leasing.receive(from, offer);
        changed = true;
      }
      default -> leasing.receive(from, message);
    }
    // A voter's answer is all that comes of being asked.
    if (!(message instanceof Message.Ask || message instanceof Message.Renewal)) {
      stepSoon();
    }
  }

  @Override
  public void won(Unit unit, TimedLease lease) {
    Objects.requireNonNull(table.row(unit))
        .failureOfHolder()
        .ifPresent(failure -> history.tookOver(unit, failure));
    holdings.start(unit, lease, Objects.requireNonNull(offered.get(unit.layout())));
    offers.hold(new Bid(unit, lease.ballot(), false));
    changed();
  }

  @Override
  public void resumed(Unit unit) {
    holdings.resume(unit);
  }

  @Override
  public void lost(Unit unit, String cause) {
    holdings.lose(unit, cause);
  }

  @Override
  public void gone(Unit unit) {
    leasing.release(unit);
    offers.hold(Bid.release(unit));
    changed();
  }

  @Override
  public String causeOfLapse() {
    return leasing.causeOfLapse();
  }

  @Override
  public void changed() {
    changed = true;
    stepSoon();
  }

  private void stepSoon() {
    if (!stepQueued) {
      stepQueued = true;
      links.execute(
          () -> {
            stepQueued = false;
            step();
          });
    }
  }

  private void step() {
    long now = links.nanoTime();
    leasing.advance(now);
    holdings.advance();
    boolean withdrew = false;
    if (changed) {
      changed = false;
      declare();
      for (Row row : table.takeTouched()) {
        withdrew |= plan(row);
      }
      report.update(leasing.status(), now);
    }
    for (Holding holding : holdings.dueAgain()) {
      holdings.handOver(holding, holding.cause);
      withdrew = true;
    }
    if (withdrew) {
      peers.send(peers.ids(), new Flush(holdings.flush(peers.ids())));
      stepSoon();
    }
    leasing.ask(wanted);
    // After the ask, so that a unit is most often free at the voters before its successor hears.
    offers.takeOwnNews().ifPresent(leasing::publish);
    report.tick(now);
    if (departure != null) {
      advance(departure, now);
    }
  }

  private void advance(Departure leaving, long now) {
    boolean late = leaving.isLate(now);
    if (!left.isDone()
        && (late || (holdings.isSteady() && leaving.isOver() && leasing.mayGo(false)))) {
      left.complete(null);
    }
    if (closed && !retired.isDone() && (late || leasing.mayGo(true))) {
      retired.complete(null);
    }
  }

  private void declare() {
    awake = leasing.isAwake();
    offers.declareAwake(awake);
    Optional<String> found = offers.disagreement();
    if (found.isPresent() != disagreement.isPresent()) {
      table.touchAll();
    }
    disagreement = found;
    boolean leaving = departure != null;
    offers.declare(!leaving && found.isEmpty() && leasing.reachesMajority(), leaving);
  }

  /** Decides whether to stand for the unit or to hand it over, and tells whether it withdrew it. */
  private boolean plan(Row row) {
    boolean mine = table.fallsToSelf(row);
    Holding holding = holdings.get(row.unit);
    if (holding == null && mine && row.isVacant()) {
      wanted.add(row.unit);
      return false;
    }
    wanted.remove(row.unit);
    if (holding == null) {
      leasing.release(row.unit);
      return false;
    }
    if (holding.state != UnitState.SERVING) {
      return false;
    }
    Optional<String> cause = causeToHandOver(row, mine);
    cause.ifPresent(why -> holdings.handOver(holding, why));
    return cause.isPresent() || (departure != null && holdings.keep(holding));
  }

  private Optional<String> causeToHandOver(Row row, boolean mine) {
    if (disagreement.isPresent() || row.section.contradiction != null) {
      return disagreement.or(() -> Optional.ofNullable(row.section.contradiction));
    }
    if (departure != null) {
      return row.section.eligible > 0 || !closesNext
          ? Optional.of("this node is leaving")
          : Optional.empty();
    }
    // A node that is cut off from the voters serves out its leases, in case that is brief.
    boolean rebalance = !row.unit.layout().isSingleton() && table.isEligibleFor(row) && !mine;
    return rebalance ? Optional.of("it falls to another node") : Optional.empty();
  }
}
