package dev.orrery.internal.net;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import io.netty.channel.Channel;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bound port, with a service that ties it to the node's life and sees its connections' services
 * end. The public methods are for any thread.
 */
public final class Acceptor<F> {
  private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);

  /** How long a closing node waits for its connections' last frames, and then for the port. */
  private static final long GRACE_SECONDS = 2;

  record Bound(int port, Supplier<Future<Void>> close) {}

  private record Opened(Handle<?> service, Channel channel) {}

  private final Plan<F, ?> plan;
  private final Admission admission;
  private final Handle<Opened> keeper;
  private final CompletableFuture<Bound> bound = new CompletableFuture<>();
  private final CompletableFuture<Void> unbound = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();

  private Acceptor(Plan<F, ?> plan) {
    this.plan = plan;
    admission = new Admission(plan.limits(), plan.logLimit());
    keeper = plan.node().spawn(Spec.of(Opened.class, Keeper::new).on(Dispatcher.sequential()));
  }

  public static <F> Acceptor<F> listen(Plan<F, ?> plan, InetSocketAddress address) {
    if (Context.isOnEventLoopThread()) {
      throw new IllegalStateException("Gate.listen blocks, which an event loop must never do");
    }
    if (!plan.setup().server().isReusePort()) {
      requireFree(address);
    }
    Context loop = plan.newEventLoop();
    Acceptor<F> acceptor = new Acceptor<>(plan);
    loop.runOnContext(
        unused ->
            Future.future((Promise<Bound> promise) -> acceptor.bind(address).onComplete(promise))
                .onComplete(acceptor.bound::complete, acceptor.bound::completeExceptionally));
    try {
      acceptor.bound.join();
      return acceptor;
    } catch (CompletionException e) {
      acceptor.close();
      throw cannotListen(address, new IOException(e.getMessage(), e.getCause()));
    }
  }

  /** Vert.x would quietly deal a port's connections out among all its servers that ask for it. */
  private static void requireFree(InetSocketAddress address) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(address);
    } catch (IOException e) {
      throw cannotListen(address, e);
    }
  }

  private static UncheckedIOException cannotListen(InetSocketAddress address, IOException cause) {
    return new UncheckedIOException(
        "Cannot listen on " + Peer.text(address) + ": " + cause.getMessage(), cause);
  }

  public int port() {
    return bound.join().port();
  }

  public int connections() {
    return admission.count();
  }

  public void close() {
    unbind();
    var unused = plan.node().stop(keeper);
    if (!Context.isOnEventLoopThread()) {
      unbound.join();
    }
  }

  private Future<Bound> bind(InetSocketAddress address) {
    if (plan.setup().framing() == Framing.WEB_SOCKET) {
      return new WebSocketServer(plan, admission, this::serve).bind(address);
    }
    NetServer server = plan.node().vertx().createNetServer(plan.setup().server());
    return server
        .exceptionHandler(e -> LOG.debug("A handshake at {} failed", Peer.text(address), e))
        .connectHandler(
            accepted -> {
              Socket socket = new TcpSocket(accepted, plan.setup().framing(), plan.limits());
              if (admission.admit(socket.channel())) {
                serve(socket);
              }
            })
        .listen(SocketAddress.inetSocketAddress(address))
        .map(listening -> new Bound(listening.actualPort(), listening::close));
  }

  private void serve(Socket socket) {
    Session<F> session = new Session<>(plan, socket, true);
    Channel channel = socket.channel();
    admission.hold(channel);
    var unused =
        session
            .start()
            .whenComplete(
                (service, failure) -> {
                  if (failure != null) {
                    admission.release(channel);
                    plan.logLimit().warn(LOG, "{} got no service", session, failure);
                  } else if (!closing.get()) {
                    keeper.tell(new Opened(service, channel));
                  }
                });
  }

  private void unbind() {
    if (closing.compareAndSet(false, true)) {
      admission.cutAll();
      var unused =
          bound
              .thenCompose(server -> server.close().get().toCompletionStage())
              .thenCompose(closed -> afterNextSelect())
              .whenComplete((nothing, failure) -> unbound.complete(null));
    }
  }

  /** The JDK releases a closed port only when its selector next runs, and accepts until then. */
  private CompletableFuture<Void> afterNextSelect() {
    CompletableFuture<Void> selected = new CompletableFuture<>();
    ((VertxInternal) plan.node().vertx())
        .acceptorEventLoopGroup()
        .schedule(() -> {}, 1, TimeUnit.MILLISECONDS)
        .addListener(done -> selected.complete(null));
    return selected;
  }

  private final class Keeper implements Service<Opened> {
    @Override
    public void receive(ServiceContext<Opened> context, Opened opened) {
      context.watch(opened.service(), ended -> release(opened));
    }

    private @Nullable Opened release(Opened opened) {
      admission.release(opened.channel());
      return null;
    }

    @Override
    public void onStop(ServiceContext<Opened> context) {
      // The connections' services are stopping too, and Vert.x may be closed right after.
      awaitBriefly(admission.whenAllClosed());
      unbind();
      awaitBriefly(unbound);
    }

    private static void awaitBriefly(CompletableFuture<Void> done) {
      done.copy().completeOnTimeout(null, GRACE_SECONDS, TimeUnit.SECONDS).join();
    }
  }
}
