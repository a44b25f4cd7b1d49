package dev.orrery.internal.name;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Target;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A route for each key that has a holder or something waiting for one. For any thread.
 *
 * @param <K> a name, a group or a shard
 */
public final class RouteTable<K> {
  private final ConcurrentHashMap<K, Route> routes = new ConcurrentHashMap<>();
  private final Routing routing;

  public RouteTable(Routing routing) {
    this.routing = routing;
  }

  /** Gives an envelope that was sent through that handle to the key's holder, now or later. */
  public void deliver(K key, Envelope envelope, Target<?> through) {
    while (!route(key).deliver(envelope, through)) {
      Thread.onSpinWait();
    }
  }

  /** Watches the key's holder; with none, the next one, or else gives {@link Reason#NO_HOLDER}. */
  public Registration watch(K key, Consumer<Reason> watcher) {
    LateRegistration registration = new LateRegistration();
    while (!route(key).watch(watcher, registration)) {
      Thread.onSpinWait();
    }
    return registration;
  }

  /** Sets or clears the key's holder. Once this returns, the former one gets nothing more. */
  public void hold(K key, @Nullable Destination holder) {
    while (!route(key).hold(holder)) {
      Thread.onSpinWait();
    }
  }

  public @Nullable Destination holder(K key) {
    Route route = routes.get(key);
    return route == null ? null : route.holder();
  }

  /** Whether the key has a holder, which has been given all that waited. */
  public boolean isClear(K key) {
    Route route = routes.get(key);
    return route != null && route.isClear();
  }

  private Route route(K key) {
    Route route = routes.get(key);
    return route != null
        ? route
        : routes.computeIfAbsent(key, k -> new Route(routing, () -> routes.remove(k)));
  }
}
