package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The latest offer of this node and of each linked peer, and what follows from them. It decides who
 * tries for a unit, never who may run it: a stale or partial roster only costs time.
 */
final class Roster {
  private final Terms terms;
  private final Map<NodeId, Offer> offers = new LinkedHashMap<>();

  Roster(NodeId self, Terms terms) {
    this.terms = terms;
  }

  /** Tells whether the offer differs from that node's last. */
  boolean put(NodeId node, Offer offer) {
    return !offer.equals(offers.put(node, offer));
  }

  void remove(NodeId node) {
    offers.remove(node);
  }

  /** The voters in reach, with their seats. A seat that two processes claim counts for neither. */
  Map<NodeId, Integer> voters() {
    Map<NodeId, Integer> seats = new LinkedHashMap<>();
    int[] claimants = new int[terms.voters().size()];
    offers.forEach(
        (node, offer) -> {
          if (offer.seat() != Terms.NO_SEAT && offer.terms().equals(terms)) {
            seats.put(node, offer.seat());
            claimants[offer.seat()]++;
          }
        });
    seats.values().removeIf(seat -> claimants[seat] > 1);
    return seats;
  }

  /** The voters in reach that are past the wait with which they start. */
  List<NodeId> awakeVoters() {
    Map<NodeId, Integer> voters = voters();
    return offers.entrySet().stream()
        .filter(e -> voters.containsKey(e.getKey()) && e.getValue().awake())
        .map(Map.Entry::getKey)
        .toList();
  }

  List<String> absentVoters() {
    Map<NodeId, Integer> present = voters();
    return IntStream.range(0, terms.voters().size())
        .filter(seat -> !present.containsValue(seat))
        .mapToObj(terms.voters()::get)
        .toList();
  }

  /** Says so if too few voters are in reach. */
  Optional<String> missingMajority() {
    int present = voters().size();
    return present >= terms.majority()
        ? Optional.empty()
        : Optional.of(
            "it reaches %d of the voters %s and needs %d; missing are %s (orrery.cluster.voters)"
                .formatted(present, terms.voters(), terms.majority(), absentVoters()));
  }

  /** Says so if a peer's settings forbid this node to host anything. */
  Optional<String> disagreement() {
    for (Map.Entry<NodeId, Offer> entry : offers.entrySet()) {
      Offer offer = entry.getValue();
      // A member that neither votes nor hosts can do no harm, whatever its seeds are.
      boolean takesPart = offer.seat() != Terms.NO_SEAT || !offer.families().isEmpty();
      if (takesPart && !offer.terms().equals(terms)) {
        return Optional.of(
            ("it has %s, but node %s has %s; give every node the same orrery.cluster.voters and"
                    + " orrery.cluster.placement.lease")
                .formatted(terms, entry.getKey(), offer.terms()));
      }
    }
    return Optional.empty();
  }

  /** Says so if a peer cuts the type into another number of shards. */
  Optional<String> disagreement(Family family) {
    for (Map.Entry<NodeId, Offer> entry : offers.entrySet()) {
      for (Family other : entry.getValue().families()) {
        if (family.contradicts(other)) {
          return Optional.of(
              "it cuts %s into %d shards, but node %s into %d; give both the same Hosting.shards"
                  .formatted(family.name(), family.shards(), entry.getKey(), other.shards()));
        }
      }
    }
    return Optional.empty();
  }

  /** The nodes that could take a unit of the family now. */
  List<NodeId> eligible(Family family) {
    List<NodeId> nodes = new ArrayList<>();
    if (disagreement(family).isEmpty()) {
      offers.forEach(
          (node, offer) -> {
            if (offer.able() && offer.families().contains(family)) {
              nodes.add(node);
            }
          });
    }
    return nodes;
  }

  /** Who says that it holds each unit. */
  Map<Unit, NodeId> holders() {
    Map<Unit, NodeId> holders = new HashMap<>();
    offers.forEach((node, offer) -> offer.held().forEach(unit -> holders.put(unit, node)));
    return holders;
  }

  /** All that any node offers to host. */
  List<Family> families() {
    return offers.values().stream().flatMap(offer -> offer.families().stream()).distinct().toList();
  }
}
