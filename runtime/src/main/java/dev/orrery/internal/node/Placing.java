package dev.orrery.internal.node;

import com.typesafe.config.Config;
import dev.orrery.Entities;
import dev.orrery.Host;
import org.jspecify.annotations.Nullable;

/** Wires singletons and entities into a node. */
public final class Placing {
  private volatile @Nullable Host host;

  Placing(Parts parts, Config config) {}

  <M> Entities<M> entities(String type, Class<M> protocol) {
    throw new UnsupportedOperationException("Entities are not built yet");
  }

  Host host() {
    Host current = host;
    if (current == null) {
      throw new UnsupportedOperationException("Hosting is not built yet");
    }
    return current;
  }

  void hostWith(Host clustered) {
    host = clustered;
  }
}
