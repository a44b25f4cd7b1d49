package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Host;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.internal.service.Cell;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;

/** Checks what the application offers to host, and passes it to the placer. */
public final class NodeHost implements Host {
  private final Ground ground;
  private final ShardTable shards;
  private final Placer placer;
  private final Set<String> offered = new HashSet<>();

  public NodeHost(Ground ground, ShardTable shards, Placer placer) {
    this.ground = ground;
    this.shards = shards;
    this.placer = placer;
  }

  @Override
  public <M> Handle<M> singleton(Key<M> key, Spec<M> spec, Hosting hosting) {
    if (spec.key().filter(own -> own.name().equals(key.name())).isPresent()) {
      throw new IllegalArgumentException(
          "The singleton '%s' gets its name from its key; leave out Spec.named"
              .formatted(key.name()));
    }
    if (ground.names().holder(key.name()) instanceof Cell<?> holder) {
      throw new IllegalStateException(
          "The name '%s' is taken by %s; stop that first".formatted(key.name(), holder));
    }
    offer(new Kind<>(ground, key, Hosted.SINGLETON, id -> spec, null), hosting);
    return ground.names().lookup(key.name(), key.protocol());
  }

  @Override
  public <M> Entities<M> entities(Key<M> type, Function<String, Spec<M>> specs, Hosting hosting) {
    requireNonNull(specs, "specs");
    offer(
        new Kind<>(ground, type, hosting.shards(), specs, hosting.passivation().orElse(null)),
        hosting);
    return shards.entities(type.name(), type.protocol());
  }

  private synchronized void offer(Kind<?> kind, Hosting hosting) {
    requireNonNull(hosting, "hosting");
    if (ground.services().isClosing()) {
      throw new IllegalStateException("Node " + ground.post().node() + " is closed");
    }
    if (offered.contains(kind.toString())) {
      throw new IllegalStateException(
          "Node %s already hosts %s".formatted(ground.post().node(), kind));
    }
    placer.offer(kind, hosting);
    offered.add(kind.toString());
  }
}
