package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Ask;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.cluster.internal.placement.Message.Vote;
import dev.orrery.internal.address.NodeId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Leases from a fixed list of voters. Every release speaks this alike. */
final class ListLeasing implements Leasing {
  private final PlacementSettings settings;
  private final Terms terms;
  private final LongSupplier nanoClock;
  private final Peers peers;
  private final Offers offers;
  private final Listener listener;
  private final ListVoter voter;
  private final ListClaims claims;
  private final long waitUntil;
  private boolean awake;

  ListLeasing(
      PlacementSettings settings,
      LongSupplier nanoClock,
      RandomGenerator random,
      Peers peers,
      Offers offers,
      Listener listener) {
    this.settings = settings;
    this.terms = settings.terms();
    this.nanoClock = nanoClock;
    this.peers = peers;
    this.offers = offers;
    this.listener = listener;
    this.voter = new ListVoter(terms);
    this.claims = new ListClaims(terms, nanoClock, random, listener::won);
    this.waitUntil = nanoClock.getAsLong() + settings.waitNanos();
  }

  @Override
  public Offer greeting() {
    News own = offers.ownState();
    List<Unit> held = own.held().stream().map(Bid::unit).toList();
    return new Offer(terms, settings.seat(), own.awake(), own.able(), own.layouts(), held);
  }

  @Override
  public void receive(NodeId from, Message message) {
    switch (message) {
      case Offer offer -> claims.retrySoon();
      case Ask ask -> {
        if (awake) {
          voter.vote(from, ask, nanoClock.getAsLong()).ifPresent(vote -> peers.signal(from, vote));
        }
      }
      case Vote vote -> {
        Integer seat = voters().get(from);
        if (seat != null) {
          claims.count(seat, vote);
        }
      }
      default -> throw new IllegalArgumentException("This node has a list of voters, no arbiter");
    }
  }

  @Override
  public void advance(long now) {
    if (!awake && settings.seat() != Terms.NO_SEAT && now - waitUntil >= 0) {
      awake = true;
      claims.retrySoon();
      listener.changed();
    }
  }

  @Override
  public boolean isAwake() {
    return awake;
  }

  @Override
  public boolean reachesMajority() {
    return voters().size() >= terms.majority();
  }

  @Override
  public void ask(Collection<Unit> wanted) {
    List<NodeId> voters = awakeVoters();
    if (voters.size() >= terms.majority()) {
      claims.standFor(wanted);
    }
    claims.nextAsk(voters.size()).ifPresent(ask -> voters.forEach(to -> peers.signal(to, ask)));
  }

  @Override
  public void release(Unit unit) {
    claims.release(unit);
  }

  @Override
  public void publish(News news) {
    peers.send(peers.ids(), greeting());
  }

  @Override
  public Status status() {
    Map<NodeId, Integer> present = voters();
    List<String> absent =
        IntStream.range(0, terms.voters().size())
            .filter(seat -> !present.containsValue(seat))
            .mapToObj(terms.voters()::get)
            .toList();
    boolean reached = present.size() >= terms.majority();
    List<String> problems = List.of();
    if (!reached) {
      problems =
          List.of(
              "it reaches %d of the voters %s and needs %d; missing are %s (orrery.cluster.voters)"
                  .formatted(present.size(), terms.voters(), terms.majority(), absent));
    } else if (awakeVoters().size() < terms.majority()) {
      problems =
          List.of(
              ("its voters have only just started, and grant nothing for their first %d ms; with"
                      + " orrery.cluster.arbiter there is no such wait")
                  .formatted(TimeUnit.NANOSECONDS.toMillis(terms.grantNanos())));
    }
    return new Status(Optional.empty(), terms.voters(), absent, problems, reached);
  }

  /** The voters in reach, with their seats. A seat that two processes claim counts for neither. */
  private Map<NodeId, Integer> voters() {
    Map<NodeId, Integer> seats = new LinkedHashMap<>();
    int[] claimants = new int[terms.voters().size()];
    for (Offers.Host host : offers.hosts()) {
      if (host.seat != Terms.NO_SEAT && host.agrees) {
        seats.put(host.id, host.seat);
        claimants[host.seat]++;
      }
    }
    seats.values().removeIf(seat -> claimants[seat] > 1);
    return seats;
  }

  /** The voters in reach that are past the wait with which they start. */
  private List<NodeId> awakeVoters() {
    return voters().keySet().stream().filter(offers::isAwake).toList();
  }
}
