package dev.orrery.cluster.internal.directory;

import dev.orrery.cluster.internal.link.LinkListener;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.network.Capability;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.network.Parcel;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The network as the runtime sees it: the links, and on them this node's listings. A peer gets all
 * of them when an epoch begins, then each change, and drops them when the epoch ends.
 *
 * <p>A change joins the ordered stream on its caller's thread. So when a service subscribes and
 * then tells another node so, that node already knows the subscription.
 */
public final class Directory implements Network {
  private static final int ANNOUNCE = 1;
  private static final int WITHDRAW = 2;

  private final Links links;
  private final Set<Listing> own = new LinkedHashSet<>();
  private final List<Peer> peers = new ArrayList<>();

  public Directory(Links links) {
    this.links = links;
  }

  /** Connects the runtime to the links, before they are driven. */
  public void attach(Inbound runtime) {
    links.attach(runtime);
    links.attach(Subsystem.DIRECTORY, new Learner(runtime));
  }

  @Override
  public void send(NodeId peer, Parcel parcel) {
    links.send(peer, parcel);
  }

  @Override
  public boolean has(NodeId peer, Capability capability) {
    return links.has(peer, capability);
  }

  @Override
  public synchronized void announce(Listing listing) {
    if (own.add(listing)) {
      tellPeers(ANNOUNCE, listing);
    }
  }

  @Override
  public synchronized void withdraw(Listing listing) {
    if (own.remove(listing)) {
      tellPeers(WITHDRAW, listing);
    }
  }

  private void tellPeers(int change, Listing listing) {
    byte[] note = note(change, listing);
    for (Peer peer : peers) {
      Listing readable = readableBy(peer, listing);
      peer.send(Subsystem.DIRECTORY, readable.equals(listing) ? note : note(change, readable));
    }
  }

  private static Listing readableBy(Peer peer, Listing listing) {
    return peer.has(Capability.BALLOTS) ? listing : listing.withoutBallot();
  }

  private synchronized void add(Peer peer) {
    peers.add(peer);
    own.forEach(
        listing -> peer.send(Subsystem.DIRECTORY, note(ANNOUNCE, readableBy(peer, listing))));
  }

  private synchronized void remove(Peer peer) {
    peers.remove(peer);
  }

  private static byte[] note(int change, Listing listing) {
    return listing.writeTo(new Bytes().putByte(change)).toArray();
  }

  /** Keeps what each peer has announced. It calls the runtime without the directory's lock. */
  private final class Learner implements LinkListener {
    private final Map<Peer, Set<Listing>> learned = new HashMap<>();
    private final Inbound runtime;

    Learner(Inbound runtime) {
      this.runtime = runtime;
    }

    @Override
    public void up(Peer peer) {
      add(peer);
    }

    @Override
    public void receive(Peer peer, ByteBuffer note) {
      int change = note.get();
      Listing listing = Listing.read(note);
      Set<Listing> listings = learned.computeIfAbsent(peer, first -> new LinkedHashSet<>());
      if (change == ANNOUNCE && listings.add(listing)) {
        runtime.announced(listing);
      } else if (change == WITHDRAW && listings.remove(listing)) {
        runtime.withdrawn(listing);
      }
    }

    @Override
    public void down(Peer peer) {
      remove(peer);
      learned.getOrDefault(peer, Set.of()).forEach(runtime::withdrawn);
      learned.remove(peer);
    }
  }
}
