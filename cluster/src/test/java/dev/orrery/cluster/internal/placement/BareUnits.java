package dev.orrery.cluster.internal.placement;

import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Running;
import dev.orrery.internal.service.Lease;
import java.util.function.Consumer;

/**
 * A singleton or a type with no instances and no listings, so that a run costs only the protocol.
 *
 * @param stopping is given what ends a unit that was told to stop
 */
record BareUnits(String name, int shards, Consumer<Runnable> stopping) implements Hosted {
  BareUnits(String name, int shards) {
    this(name, shards, Runnable::run);
  }

  @Override
  public Running start(int shard, Lease lease, Runnable stopped) {
    return new Running() {
      @Override
      public void resume() {}

      @Override
      public void withdrawFromPeers() {}

      @Override
      public void withdraw() {}

      @Override
      public void drain() {
        stopping.accept(stopped);
      }

      @Override
      public boolean reopenIfStalled() {
        return false;
      }

      @Override
      public void abort() {
        stopping.accept(stopped);
      }

      @Override
      public int instances() {
        return 0;
      }
    };
  }
}
