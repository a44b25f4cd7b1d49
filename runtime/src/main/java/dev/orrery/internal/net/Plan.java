package dev.orrery.internal.net;

import dev.orrery.Node;
import dev.orrery.Spec;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.node.LocalNode;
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

  Shares shares() {
    return LocalNode.behind(node).budget().of(Budget.Use.GATES).shares();
  }

  LogLimit logLimit() {
    return LocalNode.behind(node).logLimit();
  }

  /** The caller's own context could be a worker's, whose handlers run off the socket's thread. */
  Context newEventLoop() {
    return ((VertxInternal) node.vertx()).createEventLoopContext();
  }
}
