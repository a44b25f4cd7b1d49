package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.arbiter.Arbiter;
import java.util.List;

/** What the placements of two nodes tell each other. {@link Wire} gives the bytes. */
sealed interface Message {
  /**
   * All that a peer needs to know of a node. It is sent in the ordered stream, at the start of each
   * epoch and after each change.
   *
   * @param awake whether it is a voter, and past the wait with which a voter starts
   * @param able whether it could take a unit now
   * @param layouts what the node has offered to host
   * @param held the units that it runs or has not finished stopping
   */
  record Offer(
      Terms terms, int seat, boolean awake, boolean able, List<Layout> layouts, List<Unit> held)
      implements Message {}

  /**
   * Every unit that the sender holds or wants. A unit that it leaves out is thereby released. It
   * bypasses the stream, so it may be lost or overtaken.
   */
  record Ask(long round, List<Unit> units) implements Message {}

  /** Which units of that round are granted. It bypasses the stream. */
  record Vote(long round, List<Unit> granted) implements Message {}

  /** Follows withdrawn listings in the ordered stream, and asks for a {@link Marker}. */
  record Flush(long id) implements Message {}

  /** Follows, in the ordered stream, all that was sent by way of the withdrawn listings. */
  record Marker(long id) implements Message {}

  // The rest pass only between nodes whose offers have said that they use an arbiter.

  /**
   * A unit under a ballot, or with {@link Ballots#RELEASED} a unit that is given up.
   *
   * @param quick whether it takes the short grant
   */
  record Bid(Unit unit, long ballot, boolean quick) {
    static Bid release(Unit unit) {
      return new Bid(unit, Ballots.RELEASED, false);
    }

    boolean isRelease() {
      return ballot == Ballots.RELEASED;
    }
  }

  /**
   * What has changed of a node, in the ordered stream. The first of a link's epoch has everything.
   *
   * @param awake whether it is in touch with the arbiter
   * @param layouts what it has newly offered to host
   * @param held the units that it has started, or has finished stopping
   */
  record News(boolean awake, boolean able, boolean leaving, List<Layout> layouts, List<Bid> held)
      implements Message {}

  /**
   * Renews all that the voter has granted in this account, and asks for changes. It bypasses the
   * stream.
   *
   * @param version of the sender's charter
   * @param account as the voter last named it, or 0
   * @param settled whether the sender is rid of all its ballots from earlier epochs
   */
  record Renewal(
      long round,
      long epoch,
      long version,
      long account,
      boolean settled,
      long quickGrantNanos,
      long slowGrantNanos,
      List<Bid> bids)
      implements Message {}

  /**
   * A bid that was not granted.
   *
   * @param bid its place in the renewal
   * @param outbidBy the ballot that it must exceed, or 0 if the unit is only taken
   */
  record Refusal(int bid, long outbidBy) {}

  /**
   * The answer to a renewal. It bypasses the stream.
   *
   * @param account the renewal's own if that took effect; another if the host must begin anew with
   *     that one; 0 if the voter grants nothing in that epoch now
   */
  record Verdict(long round, long version, long account, List<Refusal> refusals)
      implements Message {}

  /** A charter that the arbiter has held. It asks for a {@link Receipt}. */
  record Notice(Arbiter.Entry charter) implements Message {}

  /**
   * The sender is in that epoch.
   *
   * @param outstandingNanos for how long a lease from an earlier epoch may still rest on its grants
   */
  record Receipt(long epoch, long outstandingNanos) implements Message {}
}
