package dev.orrery.internal.node;

import dev.orrery.Entities;
import dev.orrery.Host;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.entity.Placer;
import dev.orrery.internal.entity.ShardTable;
import dev.orrery.internal.entity.Shards;
import dev.orrery.internal.entity.Starter;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;

/** Wires singletons and entities into a node. */
public final class Placing {
  private final Starter starter;
  private final Shards shards;
  private final ShardTable table;
  private final Host host;
  private volatile Placer placer = Placer.ALONE;

  Placing(Post post, Registry registry, Listings listings, Names names, Starter starter) {
    this.starter = starter;
    shards = new Shards(post, registry, listings, names, starter);
    table = new ShardTable(post, listings, () -> placer.problems());
    listings.keep(Listing.Kind.SHARD, table);
    Placer current = (hosted, hosting) -> placer.offer(hosted, hosting);
    host = new NodeHost(post, names, starter, shards, table, current);
  }

  /** Refuses the messages that wait for an entity's instance. */
  void close() {
    shards.close();
  }

  /** Lets a cluster decide what runs here. It must come before anything is hosted. */
  public void placeWith(Placer clustered) {
    placer = clustered;
  }

  <M> Entities<M> entities(String type, Class<M> protocol) {
    return table.entities(type, protocol);
  }

  Host host() {
    return host;
  }

  /** Whether some entity's messages wait for its instance, and so are in no mailbox. */
  boolean isStarting() {
    return starter.isStarting();
  }
}
