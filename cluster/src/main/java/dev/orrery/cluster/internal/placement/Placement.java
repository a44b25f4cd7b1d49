package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.cluster.internal.placement.Holdings.Holding;
import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Flush;
import dev.orrery.cluster.internal.placement.Message.Marker;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.entity.Hosted;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in placement: it tells its peers what it offers, votes if it is a voter, stands
 * for the vacant units that fall to it, and hands over those that fall to another.
 *
 * <p>It is a state machine on the link's thread. An event only notes what it learned; {@link #step}
 * then acts on all that is known, so a burst of events costs one step. Any thread may call {@link
 * #offer}, {@link #leave}, {@link #view} and {@link #isReady}.
 */
final class Placement implements LinkListener {
  private final Links links;
  private final NodeId self;
  private final PlacementSettings settings;
  private final Map<NodeId, Peer> peers = new LinkedHashMap<>();
  private final Map<Family, Hosted> offered = new LinkedHashMap<>();
  private final Roster roster;
  private final Voter voter;
  private final Claims claims;
  private final Holdings holdings;
  private final Report report;
  private final long silentUntil;
  private final CompletableFuture<Void> left = new CompletableFuture<>();

  private volatile boolean awake;
  private @Nullable Departure departure;
  private List<Unit> wanted = List.of();
  private boolean changed = true;
  private boolean stepQueued;

  /** Attaches itself to the links, which must not be driven yet. */
  static Placement on(Links links, PlacementSettings settings, RandomGenerator random) {
    Placement placement = new Placement(links, settings, random);
    links.attach(Subsystem.PLACEMENT, placement);
    return placement;
  }

  private Placement(Links links, PlacementSettings settings, RandomGenerator random) {
    this.links = links;
    this.self = links.self().id();
    this.settings = settings;
    this.roster = new Roster(self, settings.terms());
    this.voter = new Voter(settings.terms());
    this.claims = new Claims(settings.terms(), links::nanoTime, random, this::won);
    this.holdings = new Holdings(self, settings, links::nanoTime, links, random, this::gone);
    this.report = new Report(self, settings.terms(), roster, holdings);
    this.silentUntil = links.nanoTime() + settings.silenceNanos();
  }

  /** Lets this node host the singleton or type from now on. */
  void offer(Hosted hosted) {
    links.execute(
        () -> {
          offered.put(new Family(hosted.name(), hosted.shards()), hosted);
          changed();
        });
  }

  /**
   * Hands over every unit. The stage completes on the link's thread when they have new holders, or
   * can have none, or the deadlines have passed. The node votes until its links close.
   */
  CompletionStage<Void> leave() {
    links.execute(
        () -> {
          if (departure == null) {
            departure = new Departure(roster, links.nanoTime() + settings.leaveNanos());
            changed();
          }
        });
    return left;
  }

  /** False while this node is a voter that grants nothing yet; restart no other voter till then. */
  boolean isReady() {
    return settings.seat() == Terms.NO_SEAT || awake;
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
    peers.put(peer.id(), peer);
    peer.send(Subsystem.PLACEMENT, Wire.write(ownOffer()));
  }

  @Override
  public void down(Peer peer) {
    peers.remove(peer.id());
    roster.remove(peer.id());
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
      case Offer offer -> {
        roster.put(from, offer);
        claims.retrySoon();
        changed();
      }
      case Ask ask -> {
        if (awake) {
          voter.vote(from, ask, links.nanoTime()).ifPresent(vote -> signal(from, vote));
        }
      }
      case Vote vote -> {
        Integer seat = roster.voters().get(from);
        if (seat != null) {
          claims.count(seat, vote);
          stepSoon();
        }
      }
      case Flush(long id) ->
          Objects.requireNonNull(peers.get(from))
              .send(Subsystem.PLACEMENT, Wire.write(new Marker(id)));
      case Marker(long id) -> {
        holdings.marked(from, id);
        stepSoon();
      }
    }
  }

  private void won(Unit unit, Lease lease) {
    holdings.start(unit, lease, Objects.requireNonNull(offered.get(unit.family())));
    changed();
  }

  private void gone(Unit unit) {
    claims.release(unit);
    changed();
  }

  private void changed() {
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
    if (!isReady() && now - silentUntil >= 0) {
      awake = true;
      claims.retrySoon();
      changed = true;
    }
    changed |= holdings.advance();
    boolean offerChanged = changed && roster.put(self, ownOffer());
    // What this node offers depends on the roster, which has just taken in the node's own seat.
    offerChanged |= changed && roster.put(self, ownOffer());
    if (changed) {
      changed = false;
      plan();
      report.update(offered.keySet(), now);
    }
    List<NodeId> voters = roster.awakeVoters();
    if (voters.size() >= settings.terms().majority()) {
      claims.standFor(wanted);
    }
    claims.nextAsk(voters.size()).ifPresent(ask -> voters.forEach(to -> signal(to, ask)));
    // After the ask, so that a unit is most often free at the voters before its successor hears.
    if (offerChanged) {
      tellPeers(ownOffer());
    }
    report.tick(now);
    if (departure != null && holdings.units().isEmpty() && departure.isOver(now)) {
      left.complete(null);
    }
  }

  /** Works out which units to stand for, and begins to hand over those that should be elsewhere. */
  private void plan() {
    Map<Unit, NodeId> holders = roster.holders();
    boolean mustGo = departure != null || roster.disagreement().isPresent();
    List<Holding> going = new ArrayList<>();
    wanted = new ArrayList<>();
    for (Family family : offered.keySet()) {
      List<NodeId> eligible = roster.eligible(family);
      boolean forbidden = mustGo || roster.disagreement(family).isPresent();
      // A node that is cut off from the voters serves out its leases, in case that is brief.
      boolean rebalance = !family.isSingleton() && eligible.contains(self);
      for (Unit unit : family.units()) {
        boolean mine = Rendezvous.pick(unit, eligible).equals(Optional.of(self));
        Holding holding = holdings.get(unit);
        if (holding == null) {
          if (mine && !holders.containsKey(unit)) {
            wanted.add(unit);
          } else {
            claims.release(unit);
          }
        } else if (holdings.isDueAgain(holding)
            || (holding.state == UnitState.SERVING && (forbidden || (rebalance && !mine)))) {
          going.add(holding);
        }
      }
    }
    if (!going.isEmpty()) {
      tellPeers(new Flush(holdings.handOver(going, peers.keySet())));
      stepSoon();
    }
  }

  private Offer ownOffer() {
    boolean able =
        departure == null && roster.missingMajority().isEmpty() && roster.disagreement().isEmpty();
    return new Offer(
        settings.terms(),
        settings.seat(),
        awake,
        able,
        List.copyOf(offered.keySet()),
        List.copyOf(holdings.units()));
  }

  private void tellPeers(Message message) {
    byte[] note = Wire.write(message);
    peers.values().forEach(peer -> peer.send(Subsystem.PLACEMENT, note));
  }

  private void signal(NodeId to, Message message) {
    Peer peer = peers.get(to);
    if (to.equals(self)) {
      links.execute(() -> handle(self, message));
    } else if (peer != null) {
      peer.signal(Subsystem.PLACEMENT, Wire.write(message));
    }
  }
}
