package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.arbiter.Charter;
import dev.orrery.cluster.internal.arbiter.Charter.Seat;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Notice;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Receipt;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.cluster.internal.placement.Offers.Host;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * Leases from the voters that the arbiter's charter names. This passes messages and time to the
 * four parts that hold the rules: {@link CharterCopy}, {@link Steward}, {@link CharterVoter} and
 * {@link CharterClaims}.
 */
final class CharterLeasing implements Leasing, CharterCopy.Listener, Steward.Outlook {
  /** How often the peers and the charter are looked over, which costs a step for each member. */
  private static final long REVIEW_NANOS = 100_000_000;

  private final Profile self;
  private final Times times;
  private final Clocks clocks;
  private final Peers peers;
  private final Offers offers;
  private final History history;
  private final Listener listener;
  private final CharterCopy copy;
  private final CharterStatus status;
  private final Suspicions suspicions;
  private final Steward steward;
  private final CharterVoter voter;
  private final CharterClaims claims;
  private final Set<Layout> quick = new HashSet<>();
  private Quorum quorum = new Quorum(Charter.NONE);
  private long grantNanos;
  private long reviewAt;
  private long decideFrom;
  private boolean inTouch;
  private boolean wasInTouch;
  private Optional<String> lastFailure = Optional.empty();
  private boolean leaving;

  CharterLeasing(
      Arbiter arbiter,
      Times times,
      Links links,
      Clocks clocks,
      RandomGenerator random,
      Peers peers,
      Offers offers,
      History history,
      Listener listener) {
    this.self = links.self();
    this.times = times;
    this.clocks = clocks;
    this.peers = peers;
    this.offers = offers;
    this.history = history;
    this.listener = listener;
    this.copy = new CharterCopy(arbiter, times.permitNanos(), clocks, links, this);
    this.status = new CharterStatus(copy, offers);
    this.suspicions = new Suspicions(self.id(), times, peers, offers, clocks.nanoTime());
    this.steward = new Steward(self.id(), times, this);
    this.voter = new CharterVoter(times.silenceNanos(), suspicions::mayBePaused, clocks.nanoTime());
    this.claims = new CharterClaims(times, clocks, random, quorum, offers::isAwake, listener);
    this.grantNanos = times.grant(true);
    this.reviewAt = clocks.nanoTime();
    this.decideFrom = reviewAt;
  }

  @Override
  public Offer greeting() {
    return new Offer(Terms.ARBITER, 0, false, false, List.of(), List.of());
  }

  @Override
  public void receive(NodeId from, Message message) {
    long now = clocks.nanoTime();
    switch (message) {
      case Offer offer -> {
        if (offer.terms().equals(Terms.ARBITER)) {
          peers.send(List.of(from), offers.ownState());
          notice().ifPresent(notice -> peers.send(List.of(from), notice));
        }
      }
      case News news -> {
        offers.apply(Objects.requireNonNull(offers.get(from), "News before an offer"), news, now);
        news.held().forEach(bid -> claims.heldElsewhere(from, bid));
        listener.changed();
      }
      case Renewal renewal -> {
        vote(from, renewal, now).ifPresent(verdict -> peers.signal(from, verdict));
        bringUpToDate(from, renewal.version());
      }
      case Verdict verdict -> {
        claims.take(from, verdict);
        bringUpToDate(from, verdict.version());
      }
      case Notice(Arbiter.Entry charter) -> {
        copy.learn(charter);
        peers.signal(from, new Receipt(copy.charter().epoch(), voter.outstandingNanos(now)));
      }
      case Receipt receipt -> {
        steward.take(from, receipt, now);
        if (receipt.epoch() == copy.charter().epoch()) {
          claims.hurry(from);
        }
      }
      default -> throw new IllegalArgumentException("This node has an arbiter, no list of voters");
    }
  }

  private Optional<Verdict> vote(NodeId host, Renewal renewal, long now) {
    Charter charter = copy.charter();
    if (renewal.epoch() == charter.epoch() && copy.hasPermit() && !steward.isRetired()) {
      return voter.vote(host, renewal, charter.version(), now);
    }
    voter.heard(host, now);
    return Optional.of(new Verdict(renewal.round(), charter.version(), 0, List.of()));
  }

  private void bringUpToDate(NodeId peer, long version) {
    if (version < copy.charter().version()) {
      tellCharter(List.of(peer));
    }
  }

  private void tellCharter(Collection<NodeId> nodes) {
    if (!nodes.isEmpty()) {
      notice().ifPresent(notice -> nodes.forEach(node -> peers.signal(node, notice)));
    }
  }

  private Optional<Notice> notice() {
    return copy.toPassOn().map(Notice::new);
  }

  @Override
  public void learned(Charter before, boolean own) {
    Charter charter = copy.charter();
    long now = clocks.nanoTime();
    status.changeSince(before).ifPresent(change -> history.charterChanged(charter.epoch(), change));
    if (charter.epoch() != before.epoch()) {
      quorum = new Quorum(charter);
      voter.enterEpoch(now);
      claims.enterEpoch(charter.epoch(), quorum);
    }
    steward.learned(charter, quorum, now);
    if (own) {
      tellCharter(fellows());
    }
    reviewAt = now;
    listener.changed();
  }

  @Override
  public void answered() {
    Optional<String> failure = copy.failure();
    if (!failure.equals(lastFailure) || inTouch != copy.isInTouch()) {
      if (lastFailure.isEmpty()) {
        failure.ifPresent(history::arbiterFails);
      }
      lastFailure = failure;
      reviewAt = clocks.nanoTime();
      listener.changed();
    }
  }

  @Override
  public void offered(Layout layout, boolean isQuick) {
    if (isQuick) {
      quick.add(layout);
    }
    grantNanos = Math.max(grantNanos, times.grant(isQuick));
    reviewAt = clocks.nanoTime();
  }

  @Override
  public void advance(long now) {
    if (now - reviewAt < 0) {
      return;
    }
    reviewAt = now + REVIEW_NANOS;
    if (suspicions.review(now)) {
      listener.changed();
    }
    if (inTouch != copy.isInTouch()) {
      inTouch = !inTouch;
      // After an outage, the others need a moment to find the arbiter back too.
      decideFrom = wasInTouch ? now + times.silenceNanos() : now;
      wasInTouch = true;
      offers.declareAwake(inTouch);
      listener.changed();
    }
    Optional<Charter> next =
        inTouch && now - decideFrom >= 0 ? steward.decide(now) : steward.rest();
    next.ifPresent(copy::write);
    tellCharter(steward.awaited(now));
    copy.poll(copy.charter().isJoint() || !reachesMajority());
  }

  @Override
  public boolean isAwake() {
    return inTouch;
  }

  @Override
  public boolean reachesMajority() {
    return quorum.isMetBy(quorum.maskOf(offers::isAwake));
  }

  @Override
  public void ask(Collection<Unit> wanted) {
    if (!wanted.isEmpty()) {
      // A challenger waits only for the grants that the charter allows.
      long allowed = TimeUnit.MILLISECONDS.toNanos(copy.charter().grantMillis());
      claims.standFor(
          wanted.stream().filter(unit -> times.grant(isQuick(unit)) <= allowed).toList(),
          this::isQuick);
    }
    claims.renew(copy.charter().version(), this::renewAt);
  }

  private boolean isQuick(Unit unit) {
    return quick.contains(unit.layout());
  }

  /** A voter that is not heard may still hear, and would keep a deaf holder's units from others. */
  private void renewAt(NodeId voter, Renewal renewal) {
    Host host = offers.get(voter);
    if (host != null && host.suspicion == null) {
      peers.signal(voter, renewal);
    }
  }

  @Override
  public void release(Unit unit) {
    claims.release(unit);
  }

  @Override
  public void publish(News news) {
    leaving = news.leaving();
    peers.send(fellows(), news);
  }

  /** The peers that use an arbiter too. */
  private List<NodeId> fellows() {
    return offers.hosts().stream()
        .filter(host -> host.agrees && !host.id.equals(self.id()))
        .map(host -> host.id)
        .toList();
  }

  @Override
  public boolean mayGo(boolean closed) {
    if (!closed && staying().isEmpty()) {
      return true;
    }
    boolean helpless =
        !inTouch
            || !quorum.hasVoters(quorum.maskOf(offers::isAwake))
            || (copy.cannotWrite() && staying().isEmpty());
    return steward.isSeated() ? helpless : !copy.isWriting();
  }

  @Override
  public boolean isInReach(NodeId process) {
    return offers.isAwake(process);
  }

  @Override
  public List<Seat> staying() {
    List<Seat> staying = new ArrayList<>();
    for (Host host : offers.hosts()) {
      if (!host.leaving && offers.isAwake(host.id)) {
        Peer peer = peers.get(host.id);
        staying.add(new Seat(host.id, (peer == null ? self : peer.profile()).address()));
      }
    }
    return staying;
  }

  @Override
  public boolean isLeaving() {
    return leaving;
  }

  @Override
  public boolean seesPause() {
    return suspicions.seesPause();
  }

  @Override
  public boolean hasGrantedNothing() {
    return voter.isIdle(clocks.nanoTime());
  }

  @Override
  public long grantMillis() {
    return Math.ceilDiv(grantNanos, 1_000_000);
  }

  @Override
  public Status status() {
    return status.of(reachesMajority(), grantMillis(), wasInTouch);
  }
}
