package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Clocks.Moment;
import dev.orrery.cluster.internal.placement.Message.Bid;
import dev.orrery.internal.address.NodeId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A host's side of its account with one voter, for one epoch. A bid goes with every renewal until
 * the voter has granted it, so a renewal that is lost needs no resending.
 */
final class VoterAccount {
  /** A renewal, and its verdict too, must fit one signal. */
  private static final int MAX_BID_BYTES = 56_000;

  /** An answer to a renewal that so many others have followed is ignored. */
  private static final int MAX_UNANSWERED = 64;

  /** A renewal that was sent. */
  record Asked(long round, long account, Moment at, List<Bid> bids, boolean hasMore) {}

  final NodeId voter;

  /** Its place in the masks of the {@link Quorum}. */
  final long bit;

  /** The voter's name for the account; 0 until it has answered. */
  long id;

  /** When the latest renewal that took effect was sent. Whatever was granted runs from then. */
  Moment renewedAt;

  private final Map<Unit, Bid> pending = new LinkedHashMap<>();
  private final Deque<Asked> unanswered = new ArrayDeque<>();
  private long askedAt;
  private boolean hasNews;

  VoterAccount(NodeId voter, long bit, Moment now) {
    this.voter = voter;
    this.bit = bit;
    this.renewedAt = now;
    this.askedAt = now.nanos();
  }

  void add(Bid bid) {
    pending.put(bid.unit(), bid);
    hasNews = true;
  }

  /** The bid need not be sent again, unless another has taken its place. */
  @SuppressWarnings("ReferenceEquality") // A later release equals it, but frees a later grant.
  void settle(Bid bid) {
    if (pending.get(bid.unit()) == bid) {
      pending.remove(bid.unit());
    }
  }

  /** Puts a refused bid last, so that bids that never succeed keep no other out. */
  void postpone(Bid bid) {
    if (pending.remove(bid.unit(), bid)) {
      pending.put(bid.unit(), bid);
    }
  }

  List<Bid> releases() {
    return pending.values().stream().filter(Bid::isRelease).toList();
  }

  /** Makes the next renewal due as soon as the last is answered. */
  void hurry() {
    hasNews = true;
  }

  boolean isDue(long now, long renewalNanos, boolean hasClaims) {
    return (hasClaims || !pending.isEmpty())
        && ((hasNews && unanswered.isEmpty()) || now - askedAt >= renewalNanos);
  }

  Asked ask(long round, Moment now) {
    List<Bid> bids = new ArrayList<>();
    int bytes = 0;
    for (Bid bid : pending.values()) {
      bytes += Wire.bidBytes(bid, bids.isEmpty() ? null : bids.getLast());
      if (bytes > MAX_BID_BYTES) {
        break;
      }
      bids.add(bid);
    }
    if (unanswered.size() == MAX_UNANSWERED) {
      unanswered.removeFirst();
    }
    Asked asked = new Asked(round, id, now, bids, bids.size() < pending.size());
    unanswered.add(asked);
    askedAt = now.nanos();
    hasNews = false;
    return asked;
  }

  /** The renewal of that round, or null if it or a later one has been answered already. */
  @Nullable Asked answered(long round) {
    while (!unanswered.isEmpty() && unanswered.getFirst().round() <= round) {
      Asked asked = unanswered.removeFirst();
      if (asked.round() == round) {
        return asked;
      }
    }
    return null;
  }
}
