package dev.orrery;

import dev.orrery.internal.spec.Place;
import io.vertx.core.Context;

/** Where a service or a channel's reader runs. An immutable value. */
public interface Dispatcher {
  /** The node's worker threads, one per core: for short handlers that never block. */
  static Dispatcher workers() {
    return Place.Shared.WORKERS;
  }

  /**
   * A virtual thread, only while there is work: for calls, sleeps and JDBC written as straight
   * code. No other message is handled while a handler waits.
   */
  static Dispatcher sequential() {
    return Place.Shared.SEQUENTIAL;
  }

  /**
   * As {@link #sequential()}, but each message gets a task of its own, as in Skynet. Tasks take
   * turns only at {@code call}, {@code sleep} and {@code await}, so state may change across those.
   */
  static Dispatcher reentrant() {
    return Place.Shared.REENTRANT;
  }

  /**
   * The channel thread of that name: one platform thread, shared by all that are put on it and
   * ended after the last of them. For thread-confined libraries and long computations.
   */
  static Dispatcher thread(String name) {
    return new Place.ChannelThread(name);
  }

  /**
   * A Vert.x event loop, between its socket events. Handlers must never block.
   *
   * @throws IllegalArgumentException if the context is not an event loop's
   */
  static Dispatcher eventLoop(Context context) {
    return new Place.EventLoop(context);
  }
}
