package dev.orrery.cluster.internal.placement;

/** What a lease is for: a singleton, or one shard of a type. */
record Unit(Layout layout, int shard) {
  @Override
  public String toString() {
    return layout.isSingleton()
        ? "singleton " + layout.name()
        : "shard " + shard + " of " + layout.name();
  }
}
