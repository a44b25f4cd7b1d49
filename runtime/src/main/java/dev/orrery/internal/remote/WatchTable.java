package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.network.Network;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The watches that cross links, both ways. Whoever removes an entry fires it, so it fires once. */
final class WatchTable {
  private record Watch(NodeId peer, Consumer<Reason> watcher) {}

  private final Network network;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<Long, Watch> ours = new ConcurrentHashMap<>();
  private final Map<NodeId, Map<Long, LateRegistration>> theirs = new ConcurrentHashMap<>();

  WatchTable(Network network) {
    this.network = network;
  }

  Registration watch(Address.Fixed target, Consumer<Reason> watcher) {
    long id = lastId.incrementAndGet();
    ours.put(id, new Watch(target.node(), watcher));
    Bytes head = new Bytes().putLong(target.id());
    if (watcher instanceof KeyedWatcher keyed) {
      head.putText(keyed.key());
    }
    network.send(
        target.node(),
        new Outgoing(Kind.WATCH, id, head.toArray(), Outgoing.NOTHING) {
          @Override
          public void lost(Reason reason, boolean mayHaveArrived, String detail) {
            fire(id, Reason.UNREACHABLE);
          }
        });
    return () -> {
      if (ours.remove(id) != null) {
        network.send(target.node(), new Outgoing(Kind.UNWATCH, id));
      }
    };
  }

  void fire(long id, Reason reason) {
    Watch watch = ours.remove(id);
    if (watch != null) {
      watch.watcher.accept(reason);
    }
  }

  void watchFor(NodeId peer, long id, Destination target, @Nullable String key) {
    Map<Long, LateRegistration> ofPeer =
        theirs.computeIfAbsent(peer, absent -> new ConcurrentHashMap<>());
    LateRegistration registration = new LateRegistration();
    ofPeer.put(id, registration);
    Consumer<Reason> watcher =
        reason -> {
          if (ofPeer.remove(id) != null) {
            network.send(peer, new Outgoing(Kind.TERMINATED, id));
          }
        };
    registration.set(target.watch(key == null ? watcher : new KeyedWatcher(key, watcher)));
  }

  void unwatchFor(NodeId peer, long id) {
    Map<Long, LateRegistration> ofPeer = theirs.get(peer);
    LateRegistration registration = ofPeer == null ? null : ofPeer.remove(id);
    if (registration != null) {
      registration.close();
    }
  }

  void linkEnded(NodeId peer) {
    Map<Long, LateRegistration> ofPeer = theirs.remove(peer);
    if (ofPeer != null) {
      ofPeer.values().forEach(LateRegistration::close);
    }
    ours.entrySet().stream()
        .filter(entry -> entry.getValue().peer.equals(peer))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(id -> fire(id, Reason.UNREACHABLE));
  }

  int size() {
    return ours.size() + theirs.values().stream().mapToInt(Map::size).sum();
  }
}
