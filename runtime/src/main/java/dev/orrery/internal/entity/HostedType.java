package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Key;
import dev.orrery.Spec;
import dev.orrery.internal.mailbox.Mailbox;
import dev.orrery.internal.service.Lease;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How to run a type of entity, or a singleton, which is a type with one entity in one shard. */
final class HostedType<M> implements Hosted {
  final Key<M> key;
  final @Nullable Duration passivation;
  final Population population;

  /** How many messages wait for an instance whose capacity is not known yet. */
  final int maxWaiting;

  private final int shards;
  private final Function<String, Spec<M>> specs;
  private final Shards opener;

  /** The capacity in the last spec that was made, which is the best guess at the next. */
  private volatile int lastCapacity = Mailbox.UNBOUNDED;

  HostedType(
      Shards opener,
      Key<M> key,
      int shards,
      Function<String, Spec<M>> specs,
      @Nullable Duration passivation,
      Population population,
      int maxWaiting) {
    this.maxWaiting = maxWaiting;
    this.opener = opener;
    this.key = key;
    this.shards = shards;
    this.specs = specs;
    this.passivation = passivation;
    this.population = population;
  }

  /** It runs user code. */
  Spec<M> specOf(String id) {
    Spec<M> spec = requireNonNull(specs.apply(id), "The function gave no spec");
    int capacity = spec.capacity().orElse(Mailbox.UNBOUNDED);
    if (capacity != lastCapacity) {
      lastCapacity = capacity;
    }
    return spec;
  }

  int lastCapacity() {
    return lastCapacity;
  }

  @Override
  public String name() {
    return key.name();
  }

  @Override
  public int shards() {
    return shards;
  }

  boolean isSingleton() {
    return shards == SINGLETON;
  }

  @Override
  public Running start(int shard, Lease lease, Runnable stopped) {
    return opener.open(this, shard, lease, stopped);
  }

  @Override
  public String toString() {
    return (isSingleton() ? "the singleton '" : "the entities of type '") + name() + "'";
  }
}
