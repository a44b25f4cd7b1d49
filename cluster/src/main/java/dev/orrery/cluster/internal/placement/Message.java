package dev.orrery.cluster.internal.placement;

import java.util.List;

/** What the placements of two nodes tell each other. {@link Wire} gives the bytes. */
sealed interface Message {
  /**
   * All that a peer needs to know of a node. It is sent in the ordered stream, at the start of each
   * epoch and after each change.
   *
   * @param awake whether it is a voter, and past the wait with which a voter starts
   * @param able whether it could take a unit now
   * @param families what the node has offered to host
   * @param held the units that it runs or has not finished stopping
   */
  record Offer(
      Terms terms, int seat, boolean awake, boolean able, List<Family> families, List<Unit> held)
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
}
