package dev.orrery.cluster.internal.bus;

import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.NetClientOptions;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Lays the cluster's settings over an application's options for Vert.x. */
final class BusOptions {
  private static final int CONNECT_MILLIS = 2_000;
  private static final int NAME_SECONDS = 1;

  private BusOptions() {}

  static VertxOptions of(
      VertxOptions given, ClusterSettings settings, InetSocketAddress bind, Endpoint advertised) {
    long failureMillis = settings.link().failureTimeout().toMillis();
    EventBusOptions bus =
        new EventBusOptions(given.getEventBusOptions())
            .setHost(bind.getAddress().getHostAddress())
            .setPort(bind.getPort())
            .setClusterPublicHost(advertised.host())
            .setClusterPublicPort(advertised.port())
            .setConnectTimeout(CONNECT_MILLIS)
            .setReconnectAttempts(0)
            // Pings give both ends something to read, and the idle timeout ends a dead connection.
            // A missed pong must not: that close waits for a flush, which a frozen peer never
            // allows.
            .setClusterPingInterval(failureMillis / 4)
            .setClusterPingReplyInterval(failureMillis * 4)
            .setIdleTimeoutUnit(TimeUnit.MILLISECONDS)
            .setIdleTimeout(0)
            .setWriteIdleTimeout(0)
            .setReadIdleTimeout((int) Math.min(failureMillis, Integer.MAX_VALUE));
    // By default the bus trusts every server and asks no client for a certificate.
    settings
        .tls()
        .ifPresent(
            tls ->
                bus.setSsl(true)
                    .setTrustAll(false)
                    .setClientAuth(ClientAuth.REQUIRED)
                    .setKeyCertOptions(tls.identity())
                    .setTrustOptions(tls.trust())
                    .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS)
                    .setSslHandshakeTimeout(failureMillis));
    return new VertxOptions(given)
        .setEventBusOptions(bus)
        .setAddressResolverOptions(fresh(given.getAddressResolverOptions()));
  }

  /** As the bus makes its own client's. Only the CA vouches for a peer, not its host name. */
  static NetClientOptions client(EventBusOptions bus) {
    return new NetClientOptions(bus.toJson()).setHostnameVerificationAlgorithm("");
  }

  /**
   * A member may return under its name on another address. Vert.x would keep the old one for its
   * time to live, which is ten minutes in Docker, and reads the hosts file only once.
   */
  private static AddressResolverOptions fresh(AddressResolverOptions given) {
    AddressResolverOptions fresh =
        new AddressResolverOptions(given)
            .setCacheMinTimeToLive(0)
            .setCacheMaxTimeToLive(Math.min(given.getCacheMaxTimeToLive(), NAME_SECONDS))
            .setCacheNegativeTimeToLive(Math.min(given.getCacheNegativeTimeToLive(), NAME_SECONDS));
    return given.getHostsRefreshPeriod() > 0
        ? fresh
        : fresh.setHostsRefreshPeriodUnit(TimeUnit.SECONDS).setHostsRefreshPeriod(NAME_SECONDS);
  }
}
