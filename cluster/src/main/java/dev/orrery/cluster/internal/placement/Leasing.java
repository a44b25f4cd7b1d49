package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.placement.Message.News;
import dev.orrery.cluster.internal.placement.Message.Offer;
import dev.orrery.internal.address.NodeId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * How leases are asked for and granted: by a fixed list of voters, or by those of a charter. It
 * runs on the link's thread.
 */
sealed interface Leasing permits ListLeasing, CharterLeasing {
  /** Hears what comes of it. */
  interface Listener {
    void won(Unit unit, TimedLease lease);

    /** The unit's lease was suspended, and is valid again. */
    void resumed(Unit unit);

    /** Ends the unit's lease before its time. */
    void lost(Unit unit, String cause);

    /** Something has changed that bears on whether this node can host. */
    void changed();
  }

  /**
   * What an operator should know of the voters.
   *
   * @param charter empty with a list
   * @param problems why the voters grant this node nothing
   * @param passing whether those will pass without help, and so are nothing for the log
   */
  record Status(
      Optional<PlacementView.CharterView> charter,
      List<String> voters,
      List<String> absent,
      List<String> problems,
      boolean passing) {}

  /** The first that a peer hears in an epoch of its link. */
  Offer greeting();

  /** Takes a peer's message, or one of this node's own. An offer is in {@link Offers} already. */
  void receive(NodeId from, Message message);

  /** This node may host that from now on. */
  default void offered(Layout layout, boolean quick) {}

  /** Does what the clock asks for, before a step's planning. */
  void advance(long now);

  /** As in this node's {@link Offer} or {@link News}. */
  boolean isAwake();

  boolean reachesMajority();

  /** Stands for those units, and renews the leases that this node has. */
  void ask(Collection<Unit> wanted);

  /** Ends this node's claim to the unit, if it has one. */
  void release(Unit unit);

  /** Tells the peers what has changed of this node. */
  void publish(News news);

  /**
   * Whether the voters can do without this node, which is leaving, or must. Until it has closed, it
   * may still run units that no other node could take.
   */
  default boolean mayGo(boolean closed) {
    return true;
  }

  Status status();

  /** Why a lease has run out, as far as this node can tell. */
  default String causeOfLapse() {
    List<String> problems = status().problems();
    return problems.isEmpty()
        ? "no majority of the voters answered in time, or this node was paused"
        : String.join("; ", problems);
  }
}
