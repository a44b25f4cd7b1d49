package dev.orrery.internal.network;

import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;

/**
 * What a node asks of its cluster. Any thread may call, perhaps holding locks of the runtime, so no
 * method blocks or calls back into {@link Inbound}.
 */
public interface Network {
  /**
   * Queues a parcel for another node. Parcels for one peer arrive in the order of these calls, each
   * once, or are {@linkplain Parcel#lost lost}; a refusal may be reported before this returns.
   */
  void send(NodeId peer, Parcel parcel);

  /** This node has a new listing for its peers to learn. */
  void announce(Listing listing);

  /** This node has given up a listing. */
  void withdraw(Listing listing);
}
