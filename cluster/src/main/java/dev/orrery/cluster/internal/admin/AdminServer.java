package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.AdminPort;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.cluster.internal.settings.TlsWatch;
import dev.orrery.internal.limit.EventLoopWatch;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The admin port's socket. It has a Vert.x of its own, with one event loop, so that it answers
 * before the node has joined and while the application blocks the node's loops.
 */
public final class AdminServer implements AdminPort {
  private static final Logger LOG = LoggerFactory.getLogger(AdminServer.class);
  private static final int IDLE_SECONDS = 60;

  /** Room for the longest name, at nine bytes a character once it is escaped. */
  private static final int MAX_REQUEST_LINE = 19_000;

  private final Vertx vertx;
  private final Routes routes;
  private final Endpoint endpoint;
  private final Optional<TlsWatch> tls;

  private AdminServer(Vertx vertx, Routes routes, Endpoint endpoint, Optional<TlsWatch> tls) {
    this.vertx = vertx;
    this.routes = routes;
    this.endpoint = endpoint;
    this.tls = tls;
  }

  /** As {@link AdminPort#open}. */
  public static AdminServer open(ClusterNode cluster) {
    AdminServer server = listen(AdminSettings.from(cluster.config()));
    server.serve(cluster);
    cluster.node().whenClosed(server::close);
    LOG.info("Node {} has its console at {}", cluster.node().name(), server.url());
    return server;
  }

  /**
   * Opens the port, which says that the node is joining until {@link #serve} is called.
   *
   * @throws IllegalStateException if it cannot
   */
  public static AdminServer listen(AdminSettings settings) {
    InetSocketAddress bind = settings.bind();
    InetAddress host = bind.getAddress();
    Optional<String> token = settings.token();
    if (token.isEmpty() && !host.isLoopbackAddress()) {
      LOG.warn("With no orrery.admin.token, the admin port serves only its probes and metrics");
    }
    Routes routes = new Routes(new Guard(host.isLoopbackAddress(), token));
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    try {
      HttpServer server =
          vertx
              .createHttpServer(
                  settings.tls().map(AdminServer::options).orElseGet(AdminServer::options))
              .connectionHandler(new OpenConnections()::add)
              .requestHandler(routes.router(vertx))
              .listen(bind.getPort(), host.getHostAddress())
              .toCompletionStage()
              .toCompletableFuture()
              .join();
      String shown = host.isAnyLocalAddress() ? "localhost" : host.getHostAddress();
      Optional<TlsWatch> tls =
          settings
              .tls()
              .map(
                  it ->
                      TlsWatch.start(
                          it,
                          next -> server.updateSSLOptions(options(next).getSslOptions(), true)));
      return new AdminServer(vertx, routes, new Endpoint(shown, server.actualPort()), tls);
    } catch (CompletionException e) {
      close(vertx);
      throw new IllegalStateException(
          "The admin port cannot listen on %s (%s). Set orrery.admin.port (ORRERY_ADMIN_PORT) or .host"
              .formatted(new Endpoint(host.getHostAddress(), bind.getPort()), e.getCause()),
          e);
    }
  }

  static HttpServerOptions options() {
    return new HttpServerOptions()
        .setHttp2ClearTextEnabled(false)
        .setIdleTimeout(IDLE_SECONDS)
        .setMaxInitialLineLength(MAX_REQUEST_LINE);
  }

  private static HttpServerOptions options(Tls tls) {
    return options().setSsl(true).setUseAlpn(false).setKeyCertOptions(tls.identity());
  }

  /** Begins to answer for the node. */
  public void serve(ClusterNode cluster) {
    routes.serve(cluster);
    tls.ifPresent(watch -> routes.metrics().addExpiry("admin", () -> watch.current().expiry()));
    EventLoopWatch.start(vertx, "the admin port", cluster.node().health());
  }

  /** Adds a counter to the metrics, once the node is served. */
  public void count(String name, String help, LongSupplier value) {
    routes.metrics().counter(name, help, value);
  }

  public String url() {
    return (tls.isPresent() ? "https://" : "http://") + endpoint + "/";
  }

  @Override
  public int port() {
    return endpoint.port();
  }

  @Override
  public void close() {
    tls.ifPresent(TlsWatch::close);
    close(vertx);
  }

  private static void close(Vertx vertx) {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
