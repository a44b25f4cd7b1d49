package dev.orrery.internal.limit;

import dev.orrery.Registration;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.Vertx;
import io.vertx.core.internal.VertxInternal;
import java.util.ArrayList;
import java.util.List;

/** Netty ends an event loop for good when it meets an error while it selects or reads. */
public final class EventLoopWatch {
  private EventLoopWatch() {}

  /** Fails the node if a loop of that Vert.x ends, unless Vert.x is being closed. */
  public static Registration start(Vertx vertx, String owner, Health health) {
    VertxInternal internal = (VertxInternal) vertx;
    List<EventExecutor> all = new ArrayList<>();
    internal.nettyEventLoopGroup().forEach(all::add);
    internal.acceptorEventLoopGroup().forEach(all::add);
    EventExecutor[] loops = all.toArray(EventExecutor[]::new);
    return health.require(
        () -> !anyHasEnded(loops) || internal.closeFuture().isClosed(),
        "an event loop of " + owner + " has died");
  }

  private static boolean anyHasEnded(EventExecutor[] loops) {
    for (EventExecutor loop : loops) {
      if (loop.isShuttingDown()) {
        return true;
      }
    }
    return false;
  }
}
