package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.entity.Hosted;
import dev.orrery.internal.entity.Placer;
import dev.orrery.internal.entity.Running;
import dev.orrery.internal.service.Lease;
import java.util.function.BiFunction;

/** A type whose leases pass a tap, which gets the type's name and gives what the services see. */
public record Tapped(Hosted hosted, BiFunction<String, Lease, Lease> tap) implements Hosted {
  /** Taps all that the member hosts from now on. */
  public static void leasesOf(SimMember member, BiFunction<String, Lease, Lease> tap) {
    Placer real = member.cluster().placer();
    member
        .node()
        .host()
        .placeWith((hosted, hosting) -> real.offer(new Tapped(hosted, tap), hosting));
  }

  @Override
  public String name() {
    return hosted.name();
  }

  @Override
  public int shards() {
    return hosted.shards();
  }

  @Override
  public Running start(int shard, Lease lease, Runnable stopped) {
    return hosted.start(shard, tap.apply(name(), lease), stopped);
  }
}
