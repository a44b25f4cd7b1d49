package dev.orrery.internal.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.orrery.internal.net.Acceptor.Bound;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.ScheduledFuture;
import io.vertx.core.Future;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.impl.HttpServerConnection;
import io.vertx.core.net.SocketAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP side of a WebSocket gate: up to the end of the handshake. */
final class WebSocketServer {
  private static final Logger LOG = LoggerFactory.getLogger(WebSocketServer.class);

  private final Plan<?, ?> plan;
  private final Admission admission;
  private final Consumer<Socket> serve;
  private final Map<Channel, ScheduledFuture<?>> deadlines = new HashMap<>();

  WebSocketServer(Plan<?, ?> plan, Admission admission, Consumer<Socket> serve) {
    this.plan = plan;
    this.admission = admission;
    this.serve = serve;
  }

  static void demandUpgrade(HttpServerRequest request) {
    request
        .response()
        .setStatusCode(HttpResponseStatus.UPGRADE_REQUIRED.code())
        .putHeader(HttpHeaders.UPGRADE, HttpHeaders.WEBSOCKET)
        .end("This is a WebSocket.\n");
  }

  Future<Bound> bind(InetSocketAddress address) {
    HttpServerOptions options =
        new HttpServerOptions((HttpServerOptions) plan.setup().server())
            .setMaxWebSocketFrameSize(plan.limits().frameBytes())
            // A small compressed frame can inflate far past the limit before it is measured.
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            // To tell HTTP/2 apart, Vert.x would hide a connection until its first bytes.
            .setHttp2ClearTextEnabled(false)
            .setUseAlpn(false);
    return plan.node()
        .vertx()
        .createHttpServer(options)
        .exceptionHandler(e -> LOG.debug("A handshake at {} failed", Peer.text(address), e))
        .connectionHandler(this::connected)
        .requestHandler(this::requested)
        .listen(SocketAddress.inetSocketAddress(address))
        .map(listening -> new Bound(listening.actualPort(), listening::close));
  }

  private void connected(HttpConnection connection) {
    Channel channel = ((HttpServerConnection) connection).channelHandlerContext().channel();
    if (admission.admit(channel)) {
      long nanos = plan.limits().frameTimeout().toNanos();
      deadlines.put(
          channel, channel.eventLoop().schedule(() -> Socket.abort(channel), nanos, NANOSECONDS));
      channel.closeFuture().addListener(closed -> liftDeadline(channel));
    }
  }

  private void requested(HttpServerRequest request) {
    if (!request.headers().contains(HttpHeaders.UPGRADE, HttpHeaders.WEBSOCKET, true)) {
      // The deadline runs from the connection's start, so a client must not keep it for later.
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.connection().shutdown(plan.limits().frameTimeout());
      plan.setup().requests().handle(request);
    } else if (isFromAllowedPage(request)) {
      request.toWebSocket().onComplete(this::upgraded, e -> LOG.debug("A handshake failed", e));
    } else {
      request
          .response()
          .setStatusCode(HttpResponseStatus.FORBIDDEN.code())
          .end("This origin is not in orrery.net.allowed-origins.\n");
    }
  }

  /** A browser lets any site open a WebSocket, with the user's cookies, but says which it was. */
  private boolean isFromAllowedPage(HttpServerRequest request) {
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    String host = request.getHeader(HttpHeaders.HOST);
    List<String> allowed = plan.limits().origins();
    return origin == null
        || origin.equalsIgnoreCase("https://" + host)
        || (origin.equalsIgnoreCase("http://" + host) && !request.isSSL())
        || allowed.contains("*")
        || allowed.stream().anyMatch(origin::equalsIgnoreCase);
  }

  private void upgraded(ServerWebSocket upgraded) {
    boolean writesText = plan.setup().payload().type() == String.class;
    Socket socket = new WebSocket(upgraded, writesText, plan.limits());
    liftDeadline(socket.channel());
    serve.accept(socket);
  }

  private void liftDeadline(Channel channel) {
    ScheduledFuture<?> deadline = deadlines.remove(channel);
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
