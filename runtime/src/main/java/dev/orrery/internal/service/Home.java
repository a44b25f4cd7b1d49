package dev.orrery.internal.service;

import dev.orrery.Dispatcher;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.spec.Place;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a service runs. Ordinary services all share one, which keeps each of them small.
 */
record Home(
    Services services,
    Post post,
    Dispatcher dispatcher,
    Runner runner,
    int capacity,
    @Nullable Keeper keeper) {
  boolean isReentrant() {
    return dispatcher == Place.Shared.REENTRANT;
  }

  boolean hasOwnThreads() {
    return isReentrant() || dispatcher == Place.Shared.SEQUENTIAL;
  }

  boolean mayBlock() {
    return hasOwnThreads() || dispatcher instanceof Place.ChannelThread;
  }
}
