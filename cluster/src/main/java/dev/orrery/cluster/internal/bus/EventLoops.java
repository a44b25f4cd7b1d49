package dev.orrery.cluster.internal.bus;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.vertx.core.VertxOptions;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.spi.transport.Transport;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Vert.x's event loops, and one more that only the bus gets. Vert.x deals its loops out in turn, so
 * the link would otherwise share one with some verticle, gate or service, and stall when that does.
 * The bus is the first to ask for a loop, while Vert.x is being built.
 */
final class EventLoops extends MultiThreadIoEventLoopGroup {
  private final AtomicBoolean dealt = new AtomicBoolean();
  private final IoEventLoop reserved = super.next();

  private EventLoops(int shared, ThreadFactory threads, IoHandlerFactory io) {
    super(shared + 1, threads, io);
  }

  /** The transport that the options ask for, with these loops. */
  static io.vertx.core.transport.Transport transport(VertxOptions options) {
    // Jars of Netty 4.1 fail this trial, before Vert.x has started a thread that nobody could end.
    var unused =
        new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory())
            .shutdownGracefully(0, 0, TimeUnit.SECONDS);
    io.vertx.core.transport.Transport preferred =
        options.getPreferNativeTransport()
            ? io.vertx.core.transport.Transport.nativeTransport()
            : null;
    return preferred != null && preferred.available()
        ? new Chosen(preferred.name(), around(preferred.implementation()))
        : new Chosen("nio", new Nio());
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A loop is itself alone.
  public IoEventLoop next() {
    if (!dealt.get() && dealt.compareAndSet(false, true)) {
      return reserved;
    }
    IoEventLoop next = super.next();
    return next != reserved ? next : next();
  }

  private static EventLoopGroup group(Transport of, int type, int size, ThreadFactory threads) {
    return type == Transport.IO_EVENT_LOOP_GROUP
        ? new EventLoops(size, threads, of.ioHandlerFactory())
        : new MultiThreadIoEventLoopGroup(size, threads, of.ioHandlerFactory());
  }

  /** A native transport's class cannot be extended here, since its jars are optional. */
  private static Transport around(Transport inner) {
    return (Transport)
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(),
            new Class<?>[] {Transport.class},
            (proxy, method, args) -> {
              try {
                return method.getName().equals("eventLoopGroup")
                    ? group(inner, (int) args[0], (int) args[1], (ThreadFactory) args[2])
                    : method.invoke(inner, args);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            });
  }

  /** No proxy, because Vert.x tells by the class whether a transport is native. */
  private static final class Nio extends NioTransport {
    @Override
    public EventLoopGroup eventLoopGroup(int type, int size, ThreadFactory threads, int ioRatio) {
      return group(this, type, size, threads);
    }
  }

  private record Chosen(String name, Transport implementation)
      implements io.vertx.core.transport.Transport {
    @Override
    public boolean available() {
      return true;
    }

    @Override
    public @Nullable Throwable unavailabilityCause() {
      return null;
    }
  }
}
