package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.Dispatcher;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.spec.Place;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a service runs. Ordinary services all share one, which keeps each of them small.
 */
record Setup(
    Spawner spawner,
    Messaging messaging,
    UserCode userCode,
    Dispatcher dispatcher,
    Runner runner,
    int capacity,
    Keeper keeper,
    @Nullable LeaseGuard lease) {

  boolean isReentrant() {
    return dispatcher == Place.Shared.REENTRANT;
  }

  boolean hasOwnThreads() {
    return isReentrant() || dispatcher == Place.Shared.SEQUENTIAL;
  }

  boolean mayBlock() {
    return hasOwnThreads() || dispatcher instanceof Place.ChannelThread;
  }

  Lease.State leaseState() {
    return lease == null ? Lease.State.VALID : lease.state();
  }

  void whenLeaseChanges(Runnable wake) {
    requireNonNull(lease).whenChanged(wake);
  }
}
