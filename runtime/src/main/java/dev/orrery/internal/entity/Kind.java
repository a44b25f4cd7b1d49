package dev.orrery.internal.entity;

import dev.orrery.Key;
import dev.orrery.Spec;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How to run a type of entity, or a singleton, which is a type with one entity in one shard. */
record Kind<M>(
    Ground ground,
    Key<M> key,
    int shards,
    Function<String, Spec<M>> specs,
    @Nullable Duration passivation)
    implements Hosted {
  @Override
  public String name() {
    return key.name();
  }

  boolean isSingleton() {
    return shards == SINGLETON;
  }

  @Override
  public Running start(int shard, BooleanSupplier leased, Runnable stopped) {
    return Shard.open(this, shard, leased, stopped);
  }

  @Override
  public String toString() {
    return (isSingleton() ? "the singleton '" : "the entities of type '") + name() + "'";
  }
}
