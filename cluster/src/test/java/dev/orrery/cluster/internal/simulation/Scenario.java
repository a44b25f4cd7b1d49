package dev.orrery.cluster.internal.simulation;

/** What runs on the simulated nodes, and what must be true afterwards. One object for each run. */
public interface Scenario {
  /** A process has joined: spawn and host services. */
  void started(SimMember node);

  /** Makes some load, every tick of every node that runs, for as long as faults are made. */
  default void step(SimMember node) {}

  /** Faults have ended, and the cluster has had time to heal. It runs on for a while after this. */
  default void healed(Simulation simulation) {}

  /** Throws an {@link AssertionError} if a promise was broken. */
  void check(Simulation simulation);

  /** As {@link #check}, once every member has left. */
  default void closed() {}
}
