package dev.orrery.cluster.internal.placement;

/** What a lease is for: a singleton, or one shard of a type. */
record Unit(Family family, int shard) {
  @Override
  public String toString() {
    return family.isSingleton()
        ? "singleton " + family.name()
        : "shard " + shard + " of " + family.name();
  }
}
