package dev.orrery.internal.group;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.message.Destination;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The holders that are listed under one name, anywhere in the cluster. For any thread. */
final class Holders {
  /** One of them, and the way to it. */
  record Holder(Address.Fixed address, Destination destination) {}

  private final Map<Address.Fixed, Holder> holders = new LinkedHashMap<>();

  /** Two nodes may list the same holder. */
  private final Map<Address.Fixed, Integer> listedBy = new HashMap<>();

  /** Made on the first read after a change, so that a run of changes costs linear time. */
  private volatile @Nullable List<Holder> snapshot;

  /** The same holders in the order of their turns, and each one's place in it. */
  private final List<Holder> rota = new ArrayList<>();

  private final Map<Address.Fixed, Integer> places = new HashMap<>();
  private int turn;

  synchronized void add(Holder holder) {
    listedBy.merge(holder.address, 1, Integer::sum);
    if (holders.putIfAbsent(holder.address, holder) == null) {
      places.put(holder.address, rota.size());
      rota.add(holder);
      snapshot = null;
    }
  }

  synchronized void remove(Address.Fixed address) {
    if (listedBy.computeIfPresent(address, (a, count) -> count == 1 ? null : count - 1) == null
        && holders.remove(address) != null) {
      int place = requireNonNull(places.remove(address));
      Holder last = rota.removeLast();
      if (place < rota.size()) {
        rota.set(place, last);
        places.put(last.address, place);
      }
      snapshot = null;
    }
  }

  /** The one whose turn it is, at a cost that does not grow with their number. */
  synchronized Holder next() {
    turn = turn < rota.size() ? turn : 0;
    return rota.get(turn++);
  }

  synchronized boolean isOnly(Address.Fixed address) {
    return holders.size() == 1 && listedBy.getOrDefault(address, 0) == 1;
  }

  List<Holder> all() {
    List<Holder> known = snapshot;
    return known != null ? known : takeSnapshot();
  }

  private synchronized List<Holder> takeSnapshot() {
    List<Holder> taken = List.copyOf(holders.values());
    snapshot = taken;
    return taken;
  }
}
