package dev.orrery.internal.net;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Node;
import dev.orrery.internal.settings.Settings;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServerOptions;

/** What a gate was told. Its options are private copies. Any thread may use it. */
public record Setup<F>(
    Framing framing,
    Payload<F> payload,
    Config limits,
    NetServerOptions server,
    NetClientOptions client,
    Handler<HttpServerRequest> requests) {

  public static <F> Setup<F> of(Framing framing, Payload<F> payload) {
    return new Setup<>(
        framing,
        payload,
        ConfigFactory.empty(),
        framing == Framing.WEB_SOCKET ? new HttpServerOptions() : new NetServerOptions(),
        new NetClientOptions(),
        WebSocketServer::demandUpgrade);
  }

  public Setup<F> withLimits(Config more) {
    return new Setup<>(framing, payload, more.withFallback(limits), server, client, requests);
  }

  public Setup<F> withServer(NetServerOptions options) {
    NetServerOptions copy;
    if (framing != Framing.WEB_SOCKET) {
      copy = new NetServerOptions(options);
    } else if (options instanceof HttpServerOptions http) {
      copy = new HttpServerOptions(http);
    } else {
      throw new IllegalArgumentException("A WebSocket gate takes HttpServerOptions");
    }
    return new Setup<>(framing, payload, limits, copy, client, requests);
  }

  public Setup<F> withClient(NetClientOptions options) {
    return new Setup<>(framing, payload, limits, server, new NetClientOptions(options), requests);
  }

  public Setup<F> withRequests(Handler<HttpServerRequest> handler) {
    if (framing != Framing.WEB_SOCKET) {
      throw new IllegalStateException("Only a WebSocket gate gets HTTP requests");
    }
    return new Setup<>(framing, payload, limits, server, client, handler);
  }

  public Limits limitsOn(Node node) {
    return Limits.of(
        limits.isEmpty()
            ? node.config()
            : Settings.resolve(limits.atPath("orrery.net").withFallback(node.config())));
  }
}
