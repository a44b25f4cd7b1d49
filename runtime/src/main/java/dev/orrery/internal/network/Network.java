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

  /**
   * Whether the peer announced that. It is known from the link's handshake on, and so before any
   * listing or parcel of that peer. Only a handle that came by way of a third node can be earlier,
   * and then this is false: a parcel with no older form says what it {@linkplain Parcel#needs
   * needs} instead.
   */
  boolean has(NodeId peer, Capability capability);

  /** This node has a new listing for its peers to learn. */
  void announce(Listing listing);

  /** This node has given up a listing. */
  void withdraw(Listing listing);
}
