package dev.orrery.net;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.net.Acceptor;
import dev.orrery.internal.net.Dialer;
import dev.orrery.internal.net.Framing;
import dev.orrery.internal.net.Payload;
import dev.orrery.internal.net.Plan;
import dev.orrery.internal.net.Session;
import dev.orrery.internal.net.Setup;
import dev.orrery.internal.node.LocalNode;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetServerOptions;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * How connections become messages. Each connection gets a service of its own, which receives its
 * frames in order and is stopped after the last one; when that service stops, the connection
 * closes. Immutable: each refinement returns a new gate, and any thread may use it.
 *
 * @param <F> a frame: {@code String} or {@code byte[]}
 */
public final class Gate<F> {
  private final Setup<F> setup;

  private Gate(Setup<F> setup) {
    this.setup = setup;
  }

  /** TCP with lines of UTF-8. They are read up to LF or CR LF, and written with LF. */
  public static Gate<String> lines() {
    return new Gate<>(Setup.of(Framing.LINES, Payload.TEXT));
  }

  /**
   * TCP with a big-endian length, which does not count itself, before each frame.
   *
   * @throws IllegalArgumentException unless the prefix has 2 or 4 bytes
   */
  public static Gate<byte[]> lengthPrefixed(int prefixBytes) {
    return new Gate<>(Setup.of(Framing.prefixed(prefixBytes), Payload.BYTES));
  }

  /** WebSocket that writes text messages. A binary one is read as UTF-8. */
  public static Gate<String> webSocketText() {
    return new Gate<>(Setup.of(Framing.WEB_SOCKET, Payload.TEXT));
  }

  /** WebSocket that writes binary messages. A text one is read as its UTF-8. */
  public static Gate<byte[]> webSocketBinary() {
    return new Gate<>(Setup.of(Framing.WEB_SOCKET, Payload.BYTES));
  }

  /**
   * Replaces settings of {@code orrery.net} for this gate, as in {@code max-frame-size = 1 KiB}.
   * They are checked by {@code listen} and {@code connect}.
   */
  public Gate<F> limits(Config limits) {
    return new Gate<>(setup.withLimits(requireNonNull(limits, "limits")));
  }

  /**
   * Listens with a copy of these Vert.x options, which is how TLS is set. Their host and port are
   * not used.
   *
   * @throws IllegalArgumentException for a WebSocket gate, unless they are {@link
   *     HttpServerOptions}
   */
  public Gate<F> serverOptions(NetServerOptions options) {
    return new Gate<>(setup.withServer(options));
  }

  /** Connects with a copy of these Vert.x options, which is how TLS is set. */
  public Gate<F> clientOptions(NetClientOptions options) {
    return new Gate<>(setup.withClient(options));
  }

  /**
   * Answers the requests that are not WebSocket handshakes, such as the one for a page, on an event
   * loop and within {@code frame-timeout}. Without this they get status 426.
   *
   * @throws IllegalStateException unless this is a WebSocket gate
   */
  public Gate<F> otherRequests(Handler<HttpServerRequest> handler) {
    return new Gate<>(setup.withRequests(requireNonNull(handler, "handler")));
  }

  /** As {@link #listen(Node, InetSocketAddress, Function, Function)}: each frame is a message. */
  public Listener listen(
      Node node, InetSocketAddress address, Function<Connection<F>, Spec<F>> service) {
    return listen(node, address, Function.identity(), service);
  }

  /**
   * Accepts connections until the listener or the node is closed. Blocks until the port is bound.
   *
   * @param address with port 0 for a free one
   * @param toMessage runs in the service's turn, and what it throws goes to its supervision
   * @param service runs on a virtual thread; what it throws is logged and closes that connection
   * @throws java.io.UncheckedIOException if the address cannot be bound, or a TLS key not read
   * @throws com.typesafe.config.ConfigException if a limit is unknown or out of range
   * @throws IllegalStateException on an event loop, or if the node is closed
   */
  public <M> Listener listen(
      Node node,
      InetSocketAddress address,
      Function<? super F, ? extends M> toMessage,
      Function<Connection<F>, Spec<M>> service) {
    return new Listener(Acceptor.listen(plan(node, toMessage, service), address));
  }

  /** As {@link #connect(Node, InetSocketAddress, Function, Function)}: each frame is a message. */
  public CompletionStage<Connection<F>> connect(
      Node node, InetSocketAddress address, Function<Connection<F>, Spec<F>> service) {
    return connect(node, address, Function.identity(), service);
  }

  /**
   * Opens a TCP connection without blocking, and serves it as {@code listen} would. The stage
   * completes on a virtual thread once the service is spawned. It fails with an {@link
   * java.io.IOException} that names the address, or with what {@code service} threw.
   *
   * @throws com.typesafe.config.ConfigException if a limit is unknown or out of range
   * @throws IllegalStateException for a WebSocket gate
   */
  public <M> CompletionStage<Connection<F>> connect(
      Node node,
      InetSocketAddress address,
      Function<? super F, ? extends M> toMessage,
      Function<Connection<F>, Spec<M>> service) {
    return Dialer.connect(plan(node, toMessage, service), address).thenApply(Connection::new);
  }

  private <M> Plan<F, M> plan(
      Node node,
      Function<? super F, ? extends M> toMessage,
      Function<Connection<F>, Spec<M>> service) {
    requireNonNull(toMessage, "toMessage");
    requireNonNull(service, "service");
    if (node instanceof LocalNode local && local.isSimulated()) {
      throw new IllegalStateException(
          "Member %s of a test cluster has no sockets, and so no gates. Test a gate on a TestNode"
              .formatted(node.name()));
    }
    Function<Session<F>, Spec<M>> ofSession = session -> service.apply(new Connection<>(session));
    return new Plan<>(node, setup, setup.limitsOn(node), toMessage, ofSession);
  }
}
