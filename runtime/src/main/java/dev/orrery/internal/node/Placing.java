package dev.orrery.internal.node;

import dev.orrery.Dispatcher;
import dev.orrery.Entities;
import dev.orrery.Host;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.entity.Ground;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.entity.Placer;
import dev.orrery.internal.entity.ShardTable;
import java.util.concurrent.atomic.AtomicInteger;

/** Wires singletons and entities into a node. */
public final class Placing {
  private final Ground ground;
  private final ShardTable shards;
  private final Host host;
  private volatile Placer placer = Placer.ALONE;

  Placing(Parts parts, Runners runners) {
    ground =
        new Ground(
            parts.post,
            parts.registry,
            parts.listings,
            parts.names,
            parts.services,
            runners.acquire(Dispatcher.workers()),
            new AtomicInteger());
    shards = new ShardTable(parts.post, parts.listings, () -> placer.problems());
    parts.listings.keep(Listing.Kind.SHARD, shards);
    host = new NodeHost(ground, shards, (hosted, hosting) -> placer.offer(hosted, hosting));
  }

  /** Lets a cluster decide what runs here. It must come before anything is hosted. */
  public void placeWith(Placer clustered) {
    placer = clustered;
  }

  <M> Entities<M> entities(String type, Class<M> protocol) {
    return shards.entities(type, protocol);
  }

  Host host() {
    return host;
  }

  /** Whether some entity's messages wait for its instance, and so are in no mailbox. */
  boolean isStarting() {
    return ground.starting().get() > 0;
  }
}
