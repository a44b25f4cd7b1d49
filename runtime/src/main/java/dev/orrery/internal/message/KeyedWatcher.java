package dev.orrery.internal.message;

import dev.orrery.Reason;
import java.util.function.Consumer;

/** Watches one entity of a shard, as a {@linkplain Letter#keyed keyed} letter is for one. */
public record KeyedWatcher(String key, Consumer<Reason> watcher) implements Consumer<Reason> {
  @Override
  public void accept(Reason reason) {
    watcher.accept(reason);
  }
}
