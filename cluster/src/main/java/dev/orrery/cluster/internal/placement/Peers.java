package dev.orrery.cluster.internal.placement;

import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Peer;
import dev.orrery.cluster.internal.link.Subsystem;
import dev.orrery.internal.address.NodeId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The members that this node is linked to, and the ways to tell them, or itself, something. */
final class Peers {
  private final Map<NodeId, Peer> peers = new LinkedHashMap<>();
  private final Links links;
  private final Consumer<Message> fromSelf;

  Peers(Links links, Consumer<Message> fromSelf) {
    this.links = links;
    this.fromSelf = fromSelf;
  }

  void add(Peer peer) {
    peers.put(peer.id(), peer);
  }

  void remove(Peer peer) {
    peers.remove(peer.id());
  }

  @Nullable Peer get(NodeId id) {
    return peers.get(id);
  }

  Set<NodeId> ids() {
    return peers.keySet();
  }

  Collection<Peer> all() {
    return peers.values();
  }

  /** In the ordered stream, to those of them that are linked. */
  void send(Collection<NodeId> to, Message message) {
    byte[] note = Wire.write(message);
    for (NodeId id : to) {
      Peer peer = peers.get(id);
      if (peer != null) {
        peer.send(Subsystem.PLACEMENT, note);
      }
    }
  }

  /** Past the stream, so it may be lost or overtaken. */
  void signal(NodeId to, Message message) {
    Peer peer = peers.get(to);
    if (peer != null) {
      peer.signal(Subsystem.PLACEMENT, Wire.write(message));
    } else if (to.equals(links.self().id())) {
      links.execute(() -> fromSelf.accept(message));
    }
  }
}
