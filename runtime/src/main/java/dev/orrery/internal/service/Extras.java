package dev.orrery.internal.service;

/** What only some services use, made on first use so that the rest stay small. */
record Extras(
    ServiceTimers timers,
    Watches watches,
    Pipes pipes,
    ReadStreams streams,
    Stash stash,
    Held held,
    Adapters adapters,
    Supervisor supervisor,
    ExpiredCalls expiredCalls) {

  boolean isPlain() {
    return !timers.watchesIdle() && !stash.hasReturned();
  }

  /** At a restart or a stop. */
  void endInstance() {
    supervisor.instanceEnded();
    timers.cancelAll();
    watches.closeAll();
    streams.closeAll();
    stash.returnAll();
  }

  /** At a stop. */
  void endService() {
    supervisor.cancelBackOff();
    held.release();
    adapters.removeAll();
  }
}
