package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Clocks.Moment;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.Refusal;
import dev.orrery.cluster.internal.placement.Message.Renewal;
import dev.orrery.cluster.internal.placement.Message.Verdict;
import dev.orrery.cluster.internal.placement.VoterAccount.Asked;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A host's side of the vote, under a charter. A claim has one ballot at a time. While a majority
 * has granted that, the claim has a lease, which runs from the oldest of that majority's renewals.
 */
final class CharterClaims {
  /** A candidate that has only a minority for so many renewals gives its votes back. */
  private static final int SPLIT_RENEWALS = 3;

  private static final class Claim {
    Bid bid;
    @Nullable TimedLease lease;

    /** The voters that have granted the bid, and those that have granted a higher one. */
    long granted;

    long outbid;

    Claim(Bid bid) {
      this.bid = bid;
    }
  }

  private final Times times;
  private final Clocks clocks;
  private final RandomGenerator random;
  private final Predicate<NodeId> inReach;
  private final Leasing.Listener listener;
  private final Ballots ballots = new Ballots();
  private final Map<Unit, Claim> claims = new LinkedHashMap<>();

  /** The claims that have votes but no lease, with the time of the first vote. */
  private final Map<Unit, Long> partlyGranted = new LinkedHashMap<>();

  /** The claims whose lease has a ballot of an earlier epoch. */
  private final Set<Unit> unsettled = new LinkedHashSet<>();

  private Map<NodeId, VoterAccount> accounts = new LinkedHashMap<>();
  private Quorum quorum;
  private long epoch;
  private long lastRound;
  private long retryAt;
  private boolean uncounted;

  CharterClaims(
      Times times,
      Clocks clocks,
      RandomGenerator random,
      Quorum quorum,
      Predicate<NodeId> inReach,
      Leasing.Listener listener) {
    this.times = times;
    this.clocks = clocks;
    this.random = random;
    this.quorum = quorum;
    this.inReach = inReach;
    this.listener = listener;
    this.retryAt = clocks.nanoTime();
  }

  /** Opens accounts with the epoch's voters. A lease that is not backed now can never resume. */
  void enterEpoch(long epoch, Quorum quorum) {
    this.epoch = epoch;
    this.quorum = quorum;
    ballots.enter(epoch);
    Map<NodeId, VoterAccount> before = accounts;
    accounts = new LinkedHashMap<>();
    for (NodeId voter : quorum.seats) {
      VoterAccount account = new VoterAccount(voter, 1L << accounts.size(), clocks.now());
      VoterAccount old = before.get(voter);
      if (old != null) {
        old.releases().forEach(account::add);
      }
      accounts.put(voter, account);
    }
    long ballot = ballots.next();
    for (Claim claim : List.copyOf(claims.values())) {
      Unit unit = claim.bid.unit();
      claim.granted = 0;
      if (claim.lease == null) {
        release(unit);
        continue;
      }
      unsettled.add(unit);
      if (claim.lease.isBacked()) {
        rebid(claim, ballot);
      } else {
        listener.lost(unit, "the voters changed while its lease was not valid");
      }
    }
  }

  /** Stands for the unit, unless it is claimed already or it is too soon after a split vote. */
  void standFor(List<Unit> units, Predicate<Unit> quick) {
    if (clocks.nanoTime() - retryAt < 0) {
      return;
    }
    long ballot = 0;
    for (Unit unit : units) {
      if (!claims.containsKey(unit)) {
        ballot = ballot == 0 ? ballots.next() : ballot;
        Claim claim = new Claim(new Bid(unit, ballot, quick.test(unit)));
        claims.put(unit, claim);
        rebid(claim, ballot);
      }
    }
  }

  /** Ends the unit's lease here; the next renewals free it at the voters. */
  void release(Unit unit) {
    Claim claim = claims.remove(unit);
    if (claim != null) {
      if (claim.lease != null) {
        claim.lease.end();
      }
      partlyGranted.remove(unit);
      unsettled.remove(unit);
      accounts.values().forEach(account -> account.add(Bid.release(unit)));
    }
  }

  /** A peer has started the unit under that ballot. */
  void heldElsewhere(NodeId peer, Bid bid) {
    ballots.saw(bid.ballot());
    Claim claim = claims.get(bid.unit());
    if (claim != null && claim.lease != null && bid.ballot() > claim.lease.ballot()) {
      listener.lost(bid.unit(), "node " + peer + " has taken over");
    }
  }

  /** The voter has caught up with the epoch. */
  void hurry(NodeId voter) {
    VoterAccount account = accounts.get(voter);
    if (account != null && account.id == 0) {
      account.hurry();
    }
  }

  /** Makes leases of the verdicts so far, and sends the renewals that are due. */
  void renew(long version, BiConsumer<NodeId, Renewal> send) {
    if (uncounted) {
      uncounted = false;
      count();
    }
    long now = clocks.nanoTime();
    endSplits(now);
    for (VoterAccount account : accounts.values()) {
      if (account.isDue(now, times.renewalNanos(), !claims.isEmpty())) {
        Asked asked = account.ask(++lastRound, clocks.now());
        send.accept(
            account.voter,
            new Renewal(
                asked.round(),
                epoch,
                version,
                asked.account(),
                unsettled.isEmpty(),
                times.grant(true),
                times.grant(false),
                asked.bids()));
      }
    }
  }

  void take(NodeId voter, Verdict verdict) {
    // Rounds never repeat, so an account of this epoch knows no renewal of another.
    VoterAccount account = accounts.get(voter);
    Asked asked = account == null ? null : account.answered(verdict.round());
    if (account == null || asked == null || verdict.account() == 0) {
      return;
    }
    if (verdict.account() > account.id) {
      reopen(account, verdict.account());
    } else if (verdict.account() == account.id && asked.account() == account.id) {
      account.renewedAt = asked.at();
      takeBids(account, asked, verdict.refusals());
      uncounted = true;
    }
  }

  private void reopen(VoterAccount account, long id) {
    account.id = id;
    account.hurry();
    for (Claim claim : claims.values()) {
      claim.granted &= ~account.bit;
      if (Ballots.epochOf(claim.bid.ballot()) == epoch) {
        account.add(claim.bid);
      }
    }
  }

  private void takeBids(VoterAccount account, Asked asked, List<Refusal> refusals) {
    Map<Integer, Long> outbidBy = new HashMap<>();
    refusals.forEach(refusal -> outbidBy.put(refusal.bid(), refusal.outbidBy()));
    List<Claim> outbid = new ArrayList<>();
    for (int i = 0; i < asked.bids().size(); i++) {
      Bid bid = asked.bids().get(i);
      Claim claim = claims.get(bid.unit());
      Long higher = outbidBy.get(i);
      if (claim == null || !claim.bid.equals(bid)) {
        account.settle(bid);
      } else if (higher == null) {
        account.settle(bid);
        claim.granted |= account.bit;
        if (claim.lease == null) {
          partlyGranted.putIfAbsent(bid.unit(), clocks.nanoTime());
        }
      } else {
        account.postpone(bid);
        if (higher != 0) {
          ballots.saw(higher);
          claim.outbid |= account.bit;
          outbid.add(claim);
        }
      }
    }
    if (asked.hasMore() && refusals.size() < asked.bids().size()) {
      account.hurry();
    }
    if (!outbid.isEmpty()) {
      long ballot = ballots.next();
      outbid.forEach(claim -> outbid(claim, ballot));
    }
  }

  /** A suspended claim keeps its ballot, for as long as that can still find a majority. */
  private void outbid(Claim claim, long ballot) {
    if (claim.lease == null || claim.lease.isValid()) {
      rebid(claim, ballot);
    } else if (!quorum.isMetBy(quorum.maskOf(inReach) & ~claim.outbid)) {
      listener.lost(claim.bid.unit(), "the voters have granted it to another node");
    }
  }

  private void rebid(Claim claim, long ballot) {
    claim.bid = new Bid(claim.bid.unit(), ballot, claim.bid.quick());
    claim.granted = 0;
    claim.outbid = 0;
    accounts.values().forEach(account -> account.add(claim.bid));
  }

  private void count() {
    List<VoterAccount> latestFirst = new ArrayList<>(accounts.values());
    latestFirst.sort((a, b) -> Long.signum(b.renewedAt.nanos() - a.renewedAt.nanos()));
    for (Claim claim : claims.values()) {
      long mask = 0;
      for (VoterAccount account : latestFirst) {
        mask |= claim.granted & account.bit;
        if (quorum.isMetBy(mask)) {
          lease(claim, account.renewedAt.plus(times.lease(claim.bid.quick())));
          break;
        }
      }
    }
  }

  private void lease(Claim claim, Moment until) {
    Bid bid = claim.bid;
    if (claim.lease == null) {
      if (clocks.isBefore(until)) {
        claim.lease =
            new TimedLease(
                clocks, bid.ballot(), until, times.margin(bid.quick()), times.grace(bid.quick()));
        partlyGranted.remove(bid.unit());
        listener.won(bid.unit(), claim.lease);
      }
      return;
    }
    if (claim.lease.ballot() != bid.ballot()) {
      if (!claim.lease.raise(bid.ballot())) {
        listener.lost(bid.unit(), "its lease ran out while it changed its ballot");
        return;
      }
      unsettled.remove(bid.unit());
    }
    if (claim.lease.renew(until)) {
      listener.resumed(bid.unit());
    }
  }

  /** Two candidates that split the votes release them, and come back at different times. */
  private void endSplits(long now) {
    if (partlyGranted.isEmpty()) {
      return;
    }
    long renewal = times.renewalNanos();
    for (Map.Entry<Unit, Long> since : List.copyOf(partlyGranted.entrySet())) {
      if (now - since.getValue() >= SPLIT_RENEWALS * renewal) {
        release(since.getKey());
        retryAt = now + random.nextLong(renewal / 4, 2 * renewal);
      }
    }
  }
}
