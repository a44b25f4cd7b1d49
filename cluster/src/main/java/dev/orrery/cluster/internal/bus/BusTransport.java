package dev.orrery.cluster.internal.bus;

import dev.orrery.cluster.internal.link.Transport;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.Endpoint;
import io.netty.channel.ConnectTimeoutException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import io.vertx.core.tracing.TracingPolicy;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends frames as bus messages, on the link's thread. Any thread may ask for {@link #trouble}.
 *
 * <p>The bus logs a stack trace for each connection that fails, and tells its caller nothing. So it
 * is made to wait while a trial connection is made; as long as those fail, frames are dropped and
 * the cause is kept for the link's one log line.
 */
final class BusTransport implements Transport {
  private static final class Route {
    final String address;

    /** The bus, waiting to be told that it may connect. */
    @Nullable Promise<Void> waiting;

    volatile @Nullable Throwable trouble;
    boolean trying;

    Route(Endpoint bus) {
      this.address = BusRouting.address(bus);
    }
  }

  private final Map<Endpoint, Route> routes = new ConcurrentHashMap<>();
  private final DeliveryOptions untraced =
      new DeliveryOptions().setTracingPolicy(TracingPolicy.IGNORE);
  private final EventBus bus;
  private final NetClient client;

  BusTransport(EventBus bus, NetClient client) {
    this.bus = bus;
    this.client = client;
  }

  @Override
  public void send(Profile to, byte[] frame) {
    Route route = route(to.bus());
    if (route.trouble == null) {
      bus.send(route.address, frame, untraced);
    } else if (!route.trying) {
      tryConnecting(to.bus(), route);
    }
  }

  @Override
  public Optional<String> trouble(Profile with) {
    return Optional.ofNullable(routes.get(with.bus()))
        .map(route -> route.trouble)
        .map(cause -> String.valueOf(cause.getMessage()));
  }

  @Override
  public boolean isRefusedBy(Profile member) {
    Throwable trouble = route(member.bus()).trouble;
    return trouble instanceof ConnectException && !(trouble instanceof ConnectTimeoutException);
  }

  /** Completes once the endpoint answers, which may be never. */
  Future<Void> reachable(Endpoint endpoint) {
    Route route = route(endpoint);
    Promise<Void> waiting = Promise.promise();
    route.waiting = waiting;
    tryConnecting(endpoint, route);
    return waiting.future();
  }

  /** Drops what is kept for endpoints at which no member is, and returns those. */
  List<Endpoint> forgetAllBut(List<Profile> members) {
    Set<Endpoint> used = members.stream().map(Profile::bus).collect(Collectors.toSet());
    List<Endpoint> unused = routes.keySet().stream().filter(bus -> !used.contains(bus)).toList();
    for (Endpoint bus : unused) {
      Promise<Void> waiting = Objects.requireNonNull(routes.remove(bus)).waiting;
      if (waiting != null) {
        // The bus keeps its half-made connection, and the frames queued on it, until it hears.
        // It throws as it drops those frames, so that is a task of its own.
        VertxException gone = new VertxException("no member is at " + bus + " any more", true);
        Vertx.currentContext().runOnContext(nothing -> waiting.tryFail(gone));
      }
    }
    return unused;
  }

  private Route route(Endpoint endpoint) {
    return routes.computeIfAbsent(endpoint, Route::new);
  }

  private void tryConnecting(Endpoint endpoint, Route route) {
    route.trying = true;
    client
        .connect(endpoint.port(), endpoint.host())
        .compose(BusTransport::ping)
        .onComplete(
            pong -> {
              route.trying = false;
              route.trouble = null;
              if (route.waiting != null) {
                route.waiting.tryComplete();
              }
            },
            failure -> {
              route.trying = false;
              route.trouble = rootCause(failure);
            });
  }

  /** Connecting proves too little: under TLS 1.3 a client is turned away only after that. */
  private static Future<Void> ping(NetSocket socket) {
    Promise<Void> pong = Promise.promise();
    // The bus's own ping: its wire version 2 and codec 1, and no addresses, sender or headers.
    byte[] ping = {0, 0, 0, 19, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4};
    socket
        .handler(answer -> pong.tryComplete())
        .exceptionHandler(pong::tryFail)
        .closeHandler(closed -> pong.tryFail("it takes a connection but does not answer"))
        .write(Buffer.buffer(ping));
    return pong.future().andThen(outcome -> socket.close());
  }

  private static Throwable rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null ? rootCause(cause) : failure;
  }
}
