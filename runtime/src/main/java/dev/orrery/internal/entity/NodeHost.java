package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.name.Routing;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.service.Cell;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** Checks what the application offers to host, and passes it to the placer. */
public final class NodeHost implements Host {
  private final Routing routing;
  private final Names names;
  private final Starter starter;
  private final Shards shards;
  private final ShardTable table;
  private volatile Placer placer = Placer.ALONE;
  private final Set<String> offered = new HashSet<>();

  public NodeHost(
      Messaging messaging,
      Routing routing,
      Registry registry,
      Listings listings,
      Names names,
      Starter starter) {
    this.routing = routing;
    this.names = names;
    this.starter = starter;
    shards =
        new Shards(
            messaging, routing.timers(), routing.callbacks(), registry, listings, names, starter);
    table = new ShardTable(messaging, routing, listings, () -> placer.problems());
    names.explainWith(() -> placer.problems());
    listings.keep(Listing.Kind.SHARD, table);
  }

  /** Lets a cluster decide what runs here. It must come before anything is hosted. */
  public void placeWith(Placer clustered) {
    placer = clustered;
  }

  /** The handles of a type, wherever it is hosted. */
  public <M> Entities<M> handles(String type, Class<M> protocol) {
    return table.entities(type, protocol);
  }

  /** Whether some entity's messages wait for its instance, and so are in no mailbox. */
  public boolean isStarting() {
    return starter.isStarting();
  }

  /** Refuses the messages that wait for an entity's instance. */
  public void close() {
    shards.close();
  }

  @Override
  public Node node() {
    return starter.node();
  }

  @Override
  public <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting) {
    if (spec.key().filter(own -> own.name().equals(key.name())).isPresent()) {
      throw new IllegalArgumentException(
          "The singleton '%s' gets its name from its key; leave out Spec.named"
              .formatted(key.name()));
    }
    if (names.holder(key.name()) instanceof Cell<?> holder) {
      throw new IllegalStateException(
          "The name '%s' is taken by %s; stop that first".formatted(key.name(), holder));
    }
    offer(
        new HostedType<>(
            shards,
            key,
            Hosted.SINGLETON,
            id -> spec,
            null,
            new Population.Unlimited(null),
            routing.buffer()),
        hosting);
    return names.lookup(key.name(), key.protocol());
  }

  @Override
  public <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting) {
    requireNonNull(specs, "specs");
    Duration passivation = hosting.passivation().orElse(null);
    Population population =
        hosting.maxActive().isPresent()
            ? new MaxActive(hosting.maxActive().getAsInt(), routing.buffer(), routing.timers())
            : new Population.Unlimited(passivation == null ? type.name() : null);
    offer(
        new HostedType<>(
            shards, type, hosting.shards(), specs, passivation, population, routing.buffer()),
        hosting);
    return table.entities(type.name(), type.protocol());
  }

  private synchronized void offer(HostedType<?> type, Hosting hosting) {
    requireNonNull(hosting, "hosting");
    if (starter.isClosing()) {
      throw new IllegalStateException("Node " + routing.node() + " is closed");
    }
    if (offered.contains(type.toString())) {
      throw new IllegalStateException("Node %s already hosts %s".formatted(routing.node(), type));
    }
    placer.offer(type, hosting);
    offered.add(type.toString());
  }
}
