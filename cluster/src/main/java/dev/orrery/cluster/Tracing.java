package dev.orrery.cluster;

import dev.orrery.Node;
import dev.orrery.cluster.internal.tracing.SpanTracer;
import dev.orrery.internal.node.LocalNode;
import io.opentelemetry.api.OpenTelemetry;

/** Lets OpenTelemetry traces follow messages. It needs {@code opentelemetry-api}. */
public final class Tracing {
  private Tracing() {}

  /**
   * From now on, a message sent from this node within a span carries that span and its baggage, and
   * this node handles such a message within a child span. Call it on every node, from any thread; a
   * second call replaces the first.
   */
  public static void enable(Node node, OpenTelemetry openTelemetry) {
    // By way of a handle, since the node may be a test's, or an application's wrapper.
    LocalNode.behind(node).instruments().traceWith(new SpanTracer(openTelemetry));
  }
}
