package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.entity.Hosted;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A singleton, or a type of entity cut into so many shards.
 *
 * @param shards {@link Hosted#SINGLETON} for a singleton
 */
record Layout(String name, int shards) {
  boolean isSingleton() {
    return shards == Hosted.SINGLETON;
  }

  int size() {
    return isSingleton() ? 1 : shards;
  }

  List<Unit> units() {
    return IntStream.range(0, size()).mapToObj(shard -> new Unit(this, shard)).toList();
  }

  /** Whether the two would put one entity into different shards. */
  boolean contradicts(Layout other) {
    return name.equals(other.name)
        && shards != other.shards
        && !isSingleton()
        && !other.isSingleton();
  }
}
