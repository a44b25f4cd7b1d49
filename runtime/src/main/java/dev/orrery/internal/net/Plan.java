package dev.orrery.internal.net;

import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.message.Target;
import io.vertx.core.Context;
import io.vertx.core.internal.VertxInternal;
import java.util.function.Function;

/** All that is needed to serve the connections of one {@code listen} or {@code connect}. */
public record Plan<F, M>(
    Node node,
    Setup<F> setup,
    Limits limits,
    Function<? super F, ? extends M> toMessage,
    Function<Session<F>, Spec<M>> service) {

  private static final Key<Object> ANY_NAME = Key.of("orrery.net", Object.class);

  Shares shares() {
    return post().budget().of(Budget.Use.GATES).shares();
  }

  LogLimit logLimit() {
    return post().logLimit();
  }

  /** Through a handle, since the node may be a test node or the application's own wrapper. */
  private Post post() {
    return Target.of(node.lookup(ANY_NAME)).post();
  }

  /** The caller's own context could be a worker's, whose handlers run off the socket's thread. */
  Context newEventLoop() {
    return ((VertxInternal) node.vertx()).createEventLoopContext();
  }
}
