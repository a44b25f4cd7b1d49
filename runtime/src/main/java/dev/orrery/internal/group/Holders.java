package dev.orrery.internal.group;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.message.Destination;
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

  synchronized void add(Holder holder) {
    listedBy.merge(holder.address, 1, Integer::sum);
    holders.putIfAbsent(holder.address, holder);
    snapshot = null;
  }

  synchronized void remove(Address.Fixed address) {
    if (listedBy.computeIfPresent(address, (a, count) -> count == 1 ? null : count - 1) == null) {
      holders.remove(address);
      snapshot = null;
    }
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
