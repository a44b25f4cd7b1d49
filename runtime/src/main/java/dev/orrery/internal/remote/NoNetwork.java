package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.network.Parcel;

/** The network of a node that is in no cluster. */
public final class NoNetwork implements Network {
  @Override
  public void send(NodeId peer, Parcel parcel) {
    parcel.lost(Reason.UNREACHABLE, false, "this node is in no cluster; use Cluster.join");
  }

  @Override
  public boolean has(NodeId peer, Capability capability) {
    return false;
  }

  @Override
  public void announce(Listing listing) {}

  @Override
  public void withdraw(Listing listing) {}
}
