package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Sits between a runtime and its directory, and notes the listings that pass each way. */
public final class ListingTap {
  public final Set<Listing> own = new LinkedHashSet<>();
  public final Set<Listing> learned = new LinkedHashSet<>();

  /** Listings that were announced while known, or withdrawn while not. */
  public final List<Listing> outOfTurn = new ArrayList<>();

  ListingTap() {}

  Network around(Network directory) {
    return new Network() {
      @Override
      public void send(NodeId peer, Parcel parcel) {
        directory.send(peer, parcel);
      }

      @Override
      public boolean has(NodeId peer, Capability capability) {
        return directory.has(peer, capability);
      }

      @Override
      public void announce(Listing listing) {
        own.add(listing);
        directory.announce(listing);
      }

      @Override
      public void withdraw(Listing listing) {
        own.remove(listing);
        directory.withdraw(listing);
      }
    };
  }

  Inbound around(Inbound runtime) {
    return new Inbound() {
      @Override
      public void receive(NodeId peer, ByteBuffer parcel) {
        runtime.receive(peer, parcel);
      }

      @Override
      public void linkEnded(NodeId peer) {
        runtime.linkEnded(peer);
      }

      @Override
      public void announced(Listing listing) {
        if (!learned.add(listing)) {
          outOfTurn.add(listing);
        }
        runtime.announced(listing);
      }

      @Override
      public void withdrawn(Listing listing) {
        if (!learned.remove(listing)) {
          outOfTurn.add(listing);
        }
        runtime.withdrawn(listing);
      }
    };
  }
}
