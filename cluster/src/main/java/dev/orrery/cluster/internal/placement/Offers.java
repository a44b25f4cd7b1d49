package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this node and each linked peer have said of themselves. It keeps the {@link UnitTable} in
 * step with that, and collects this node's own changes for its peers. It decides who tries for a
 * unit, never who may run it: what is stale or missing here only costs time.
 */
final class Offers {
  /** One node. Other threads read its id and its suspicion. */
  static final class Host {
    final NodeId id;

    /** Small, and given to another node once this one has gone. */
    final int index;

    final Terms terms;
    final int seat;

    /** Whether its terms are this node's. */
    final boolean agrees;

    final Map<Unit, Bid> held = new LinkedHashMap<>();
    boolean awake;
    boolean able;
    boolean leaving;

    /** Why it is taken for dead although its link has not ended. */
    volatile @Nullable String suspicion;

    /** When it was last heard, as of its last news or of its suspicion. */
    volatile long heardAt;

    /** When it was last asked for a sign of life, or else when it came. */
    long probedAt;

    private Host(NodeId id, int index, Terms terms, int seat, boolean agrees) {
      this.id = id;
      this.index = index;
      this.terms = terms;
      this.seat = seat;
      this.agrees = agrees;
    }

    boolean isEligible() {
      return able && suspicion == null;
    }

    /**
     * Whether others keep away from its units. Only under a charter is a living node passed over.
     */
    boolean keepsItsUnits() {
      return suspicion == null && (able || leaving || !terms.equals(Terms.ARBITER));
    }
  }

  private final Map<NodeId, Host> hosts = new LinkedHashMap<>();
  private final Map<NodeId, Host> dissenters = new LinkedHashMap<>();
  private final BitSet indexes = new BitSet();
  private final Terms terms;
  private final Host self;
  private final UnitTable table;
  private final List<Layout> ownLayouts = new ArrayList<>();

  // What the peers have not been told yet.
  private final Map<Unit, Bid> unsentUnits = new LinkedHashMap<>();
  private int sentLayouts;
  private boolean unsentFlags;

  Offers(NodeId self, Terms terms, int seat) {
    this.terms = terms;
    this.self = add(self, terms, seat);
    this.table = new UnitTable(this.self);
  }

  UnitTable table() {
    return table;
  }

  Collection<Host> hosts() {
    return hosts.values();
  }

  @Nullable Host get(NodeId node) {
    return hosts.get(node);
  }

  /** Whether it is in reach, has this node's terms, and could grant if it were a voter. */
  boolean isAwake(NodeId node) {
    Host host = hosts.get(node);
    return host != null && host.agrees && host.awake && host.suspicion == null;
  }

  /** Takes all that a peer says of itself, and works out what has changed. */
  void put(NodeId node, Offer offer, long now) {
    Host known = hosts.get(node);
    Host host = known != null ? known : add(node, offer.terms(), offer.seat());
    host.probedAt = now;
    // A member that neither votes nor hosts can do no harm, whatever its seeds are.
    if (!host.agrees && (offer.seat() != Terms.NO_SEAT || !offer.layouts().isEmpty())) {
      dissenters.put(node, host);
    }
    Set<Unit> held = new HashSet<>(offer.held());
    List<Bid> changes = new ArrayList<>();
    host.held.keySet().stream()
        .filter(unit -> !held.contains(unit))
        .forEach(unit -> changes.add(Bid.release(unit)));
    offer.held().stream()
        .filter(unit -> !host.held.containsKey(unit))
        .forEach(unit -> changes.add(new Bid(unit, 0, false)));
    apply(host, new News(offer.awake(), offer.able(), false, offer.layouts(), changes), now);
  }

  void apply(Host host, News news, long now) {
    host.heardAt = now;
    host.awake = news.awake();
    change(host, news.able(), news.leaving(), host.suspicion);
    news.layouts().forEach(layout -> table.offer(host, layout));
    news.held().forEach(bid -> hold(host, bid));
  }

  /** Takes the node for dead, or with null for alive again. */
  void suspect(Host host, @Nullable String why, long heardAt) {
    host.heardAt = heardAt;
    change(host, host.able, host.leaving, why);
  }

  void remove(NodeId node, UnitTable.Failure why) {
    Host host = hosts.remove(node);
    if (host != null) {
      dissenters.remove(node);
      table.remove(host, why);
      indexes.clear(host.index);
    }
  }

  /** Says so if a peer's settings forbid this node to host anything. */
  Optional<String> disagreement() {
    return dissenters.isEmpty()
        ? Optional.empty()
        : Optional.of(describe(dissenters.values().iterator().next()));
  }

  void offer(Layout layout) {
    ownLayouts.add(layout);
    table.offer(self, layout);
  }

  /** This node has started a unit, or has finished stopping it. */
  void hold(Bid bid) {
    hold(self, bid);
    unsentUnits.put(bid.unit(), bid);
  }

  void declareAwake(boolean awake) {
    unsentFlags |= awake != self.awake;
    self.awake = awake;
  }

  void declare(boolean able, boolean leaving) {
    unsentFlags |= able != self.able || (leaving != self.leaving && terms.equals(Terms.ARBITER));
    change(self, able, leaving, null);
  }

  /** All that there is to say of this node. */
  News ownState() {
    return news(ownLayouts, self.held.values());
  }

  /** What has changed of this node since the last call. */
  Optional<News> takeOwnNews() {
    if (!unsentFlags && unsentUnits.isEmpty() && sentLayouts == ownLayouts.size()) {
      return Optional.empty();
    }
    News news = news(ownLayouts.subList(sentLayouts, ownLayouts.size()), unsentUnits.values());
    unsentFlags = false;
    unsentUnits.clear();
    sentLayouts = ownLayouts.size();
    return Optional.of(news);
  }

  private News news(List<Layout> layouts, Collection<Bid> held) {
    return new News(self.awake, self.able, self.leaving, List.copyOf(layouts), List.copyOf(held));
  }

  private Host add(NodeId node, Terms theirs, int seat) {
    Host host = new Host(node, indexes.nextClearBit(0), theirs, seat, theirs.equals(terms));
    indexes.set(host.index);
    hosts.put(node, host);
    return host;
  }

  private void hold(Host host, Bid bid) {
    if (!bid.isRelease()) {
      host.held.put(bid.unit(), bid);
      table.hold(host, bid);
    } else if (host.held.remove(bid.unit()) != null) {
      table.release(host, bid.unit());
    }
  }

  private void change(Host host, boolean able, boolean leaving, @Nullable String suspicion) {
    boolean wasEligible = host.isEligible();
    boolean kept = host.keepsItsUnits();
    host.able = able;
    host.leaving = leaving;
    host.suspicion = suspicion;
    if (host.isEligible() != wasEligible) {
      table.eligibilityChanged(host);
    }
    if (host.keepsItsUnits() != kept) {
      host.held.keySet().forEach(table::touch);
    }
  }

  private String describe(Host dissenter) {
    String remedy =
        terms.equals(Terms.ARBITER) || dissenter.terms.equals(Terms.ARBITER)
            ? "give every node the same orrery.cluster.arbiter, or none"
            : "give every node the same orrery.cluster.voters and orrery.cluster.placement.lease";
    return "it has %s, but node %s has %s; %s"
        .formatted(terms, dissenter.id, dissenter.terms, remedy);
  }
}
