package dev.orrery.internal.net;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Opens outbound TCP connections. */
public final class Dialer {
  private Dialer() {}

  /** For any thread. The stage completes on a virtual thread of its own. */
  public static <F> CompletionStage<Session<F>> connect(
      Plan<F, ?> plan, InetSocketAddress address) {
    if (plan.setup().framing() == Framing.WEB_SOCKET) {
      throw new IllegalStateException("A WebSocket gate only listens");
    }
    CompletableFuture<Session<F>> opened = new CompletableFuture<>();
    plan.newEventLoop()
        .runOnContext(
            unused ->
                Future.future((Promise<Socket> socket) -> dial(plan, address).onComplete(socket))
                    .onComplete(
                        socket -> serve(new Session<>(plan, socket, false), opened),
                        e -> opened.completeExceptionally(refusal(address, e))));
    return opened.whenCompleteAsync((session, failure) -> {}, Thread::startVirtualThread);
  }

  private static Future<Socket> dial(Plan<?, ?> plan, InetSocketAddress address) {
    NetClient client = plan.node().vertx().createNetClient(plan.setup().client());
    return client
        .connect(SocketAddress.inetSocketAddress(address))
        .onFailure(e -> client.close())
        .map(
            connected -> {
              Socket socket = new TcpSocket(connected, plan.setup().framing(), plan.limits());
              // Also keeps the client reachable: Vert.x closes one that has been collected.
              socket.channel().closeFuture().addListener(closed -> client.close());
              return socket;
            });
  }

  private static <F> void serve(Session<F> session, CompletableFuture<Session<F>> opened) {
    var unused =
        session
            .start()
            .handle(
                (service, failure) ->
                    failure == null
                        ? opened.complete(session)
                        : opened.completeExceptionally(failure));
  }

  private static IOException refusal(InetSocketAddress address, Throwable cause) {
    return new IOException("Cannot connect to " + Peer.text(address) + ": " + cause, cause);
  }
}
