package dev.orrery.internal.service;

/** What only some services use, made on first use so that the rest stay small. */
final class Belongings {
  final ServiceTimers timers;
  final Watches watches;
  final Stash stash;
  final Adapters adapters;
  final Supervisor supervisor;
  int endedInstances;

  Belongings(Cell<?> cell) {
    timers = new ServiceTimers(cell);
    watches = new Watches(cell);
    stash = new Stash(cell);
    adapters = new Adapters(cell);
    supervisor = new Supervisor(cell);
  }

  /** At a restart or a stop. */
  void endInstance() {
    endedInstances++;
    timers.cancelAll();
    watches.closeAll();
    stash.returnAll();
  }

  /** At a stop, after {@link #endInstance}. */
  void endService() {
    supervisor.cancel();
    adapters.removeAll();
  }
}
