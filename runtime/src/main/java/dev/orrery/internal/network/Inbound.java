package dev.orrery.internal.network;

import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import java.nio.ByteBuffer;

/**
 * What a cluster tells its node, from one thread at a time. No method blocks or runs user code.
 * They may call {@link Network}.
 */
public interface Inbound {
  /**
   * Takes the peer's next parcel, between the buffer's position and limit. The buffer is not kept.
   *
   * @throws RuntimeException if the bytes are not a parcel; later ones are not affected
   */
  void receive(NodeId peer, ByteBuffer parcel);

  /**
   * The link's epoch has ended: fails the calls to that peer and tells the watchers. It comes after
   * the epoch's parcels were reported lost and its listings withdrawn, and before anything of the
   * next epoch.
   */
  void linkEnded(NodeId peer);

  /** A peer has a new listing. */
  void announced(Listing listing);

  /**
   * A peer's listing is gone. Whatever this node sent by way of it has been given to {@link
   * Network#send} when this returns, so a marker sent next follows all of it.
   */
  void withdrawn(Listing listing);
}
