package dev.orrery.internal.entity;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.service.Lease;
import dev.orrery.internal.timer.Timers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The shards and singletons that run on this node, and their listings. For any thread. */
public final class Shards {
  private final Messaging messaging;
  private final Timers timers;
  private final Callbacks callbacks;
  private final Registry registry;
  private final Listings listings;
  private final Names names;
  private final Starter starter;
  private final Set<Shard<?>> open = new LinkedHashSet<>();

  public Shards(
      Messaging messaging,
      Timers timers,
      Callbacks callbacks,
      Registry registry,
      Listings listings,
      Names names,
      Starter starter) {
    this.messaging = messaging;
    this.timers = timers;
    this.callbacks = callbacks;
    this.registry = registry;
    this.listings = listings;
    this.names = names;
    this.starter = starter;
  }

  <M> Shard<M> open(HostedType<M> type, int index, Lease lease, Runnable stopped) {
    Registry.Slot slot = registry.reserve();
    Shard<M> shard =
        new Shard<>(messaging, timers, callbacks, this, starter, type, index, slot, lease, stopped);
    slot.put(shard);
    synchronized (this) {
      open.add(shard);
    }
    shard.announce();
    return shard;
  }

  synchronized void closed(Shard<?> shard) {
    open.remove(shard);
  }

  /** The node is closing: what waits for an instance that will never start is refused. */
  public void close() {
    List<Shard<?>> all;
    synchronized (this) {
      all = List.copyOf(open);
    }
    all.forEach(Shard::refuseWaiting);
  }

  void announce(Listing listing) {
    if (listing.kind() != Listing.Kind.NAME) {
      listings.announce(listing);
      return;
    }
    try {
      names.claim(listing);
    } catch (IllegalStateException taken) {
      Tenant.LOG.error(
          "On node {}, the singleton '{}' gets no messages: {}",
          messaging.node(),
          listing.name(),
          taken.getMessage());
      listings.announce(listing);
    }
  }

  void withdraw(Listing listing) {
    if (listing.kind() == Listing.Kind.NAME) {
      names.release(listing);
    } else {
      listings.withdraw(listing);
    }
  }

  void withdrawFromPeers(Listing listing) {
    listings.withdrawFromPeers(listing);
  }

  /** Whether the target is a name or an entity that nobody is known to hold. */
  boolean lacksHolder(Target<?> target) {
    return target.address() instanceof Address.Name(String name)
        ? names.holder(name) == null
        : target instanceof ShardTable.EntityHandle<?> entity && !entity.hasHolder();
  }
}
