package dev.orrery.internal.entity;

import dev.orrery.Hosting;
import dev.orrery.internal.service.Lease;
import java.util.List;

/** Decides which units run on this node. Any thread may call. */
@FunctionalInterface
public interface Placer {
  /** A node outside a cluster runs everything, at once and for as long as it lives. */
  Placer ALONE =
      (hosted, hosting) -> {
        for (int shard = 0; shard < Math.max(1, hosted.shards()); shard++) {
          hosted.start(shard, Lease.FOREVER, () -> {});
        }
      };

  /**
   * Takes what the application has offered to host.
   *
   * @throws IllegalStateException if this node cannot host it
   */
  void offer(Hosted hosted, Hosting hosting);

  /** What keeps units from having holders, as far as this node knows. */
  default List<String> problems() {
    return List.of();
  }
}
