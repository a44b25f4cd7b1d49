package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Hashing;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.RouteTable;
import dev.orrery.internal.name.Routing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The routes to the shards of one type. For any thread.
 *
 * <p>A sender learns the number of shards from the listings, so at first it has only one queue, and
 * the number may change once every holder has gone. Each number has its own {@link Sharding}. A
 * sharding that is replaced empties its queues into the next, and senders go on entering by it
 * until it is empty, which keeps their order.
 */
final class TypeRoutes {
  private final class Sharding implements Destination {
    final int shards;
    final RouteTable<Integer> routes = new RouteTable<>(routing);
    volatile @Nullable Sharding next;

    Sharding(int shards) {
      this.shards = shards;
    }

    int shardOf(String id) {
      return Hashing.shardOf(id, shards);
    }

    @Override
    public void forward(Envelope envelope, Class<?> protocol) {
      String id = requireNonNull(Letter.of(envelope).key());
      routes.deliver(shardOf(id), envelope, handles.apply(id, protocol));
    }

    @Override
    public Registration watch(Consumer<Reason> watcher) {
      return routes.watch(shardOf(((KeyedWatcher) watcher).key()), watcher);
    }
  }

  private final Routing routing;
  private final Listings listings;
  private final BiFunction<String, Class<?>, Target<?>> handles;
  private volatile Sharding entrance;

  // Guarded by this. The listings go by number of shards, then by shard, the oldest first.
  private final Map<Integer, Map<Integer, List<Listing>>> listed = new LinkedHashMap<>();
  private volatile Sharding current;

  TypeRoutes(Routing routing, Listings listings, BiFunction<String, Class<?>, Target<?>> handles) {
    this.routing = routing;
    this.listings = listings;
    this.handles = handles;
    current = new Sharding(1);
    entrance = current;
  }

  void deliver(String id, Letter letter, Target<?> through) {
    Sharding sharding = enter();
    sharding.routes.deliver(sharding.shardOf(id), letter, through);
  }

  Registration watch(KeyedWatcher watcher) {
    return enter().watch(watcher);
  }

  /** It takes no lock, since a change of holder waits for senders, who may wait for the caller. */
  boolean hasHolder(String id) {
    return holder(id) != null;
  }

  @Nullable Destination holder(String id) {
    Sharding sharding = current;
    return sharding.routes.holder(sharding.shardOf(id));
  }

  synchronized void add(Listing listing) {
    listed
        .computeIfAbsent(listing.shards(), first -> new LinkedHashMap<>())
        .computeIfAbsent(listing.shard(), first -> new ArrayList<>(1))
        .add(listing);
    changed(listing);
  }

  synchronized void remove(Listing listing) {
    Map<Integer, List<Listing>> byShard = listed.get(listing.shards());
    if (byShard != null) {
      byShard.computeIfPresent(
          listing.shard(), (shard, all) -> all.remove(listing) && all.isEmpty() ? null : all);
      listed.values().removeIf(Map::isEmpty);
      changed(listing);
    }
  }

  private void changed(Listing listing) {
    if (!listed.isEmpty() && !listed.containsKey(current.shards)) {
      Sharding old = current;
      current = new Sharding(listed.keySet().iterator().next());
      IntStream.range(0, current.shards).forEach(this::follow);
      IntStream.range(0, old.shards).forEach(shard -> old.routes.hold(shard, current));
      old.next = current;
    } else if (listing.shards() == current.shards) {
      follow(listing.shard());
    }
  }

  /** As with a name, the holder that this node learned of first stays until it is removed. */
  private void follow(int shard) {
    List<Listing> all = listed.getOrDefault(current.shards, Map.of()).get(shard);
    current.routes.hold(shard, all == null ? null : listings.holderOf(all.getFirst()));
  }

  private Sharding enter() {
    Sharding sharding = entrance;
    for (Sharding next = sharding.next;
        next != null && IntStream.range(0, sharding.shards).allMatch(sharding.routes::isClear);
        next = sharding.next) {
      sharding = next;
      entrance = next;
    }
    return sharding;
  }
}
