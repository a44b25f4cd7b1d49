package dev.orrery.cluster.internal.tracing;

import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Tracer;
import dev.orrery.internal.registry.Resident;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import org.jspecify.annotations.Nullable;

/**
 * Makes a span of each traced message that is handled. A trace travels as W3C headers, one
 * "name:value" a line, whatever propagators the application has, so that all nodes agree.
 */
public final class SpanTracer implements Tracer {
  private final TextMapPropagator headers =
      TextMapPropagator.composite(
          W3CTraceContextPropagator.getInstance(), W3CBaggagePropagator.getInstance());
  private final TextMapGetter<String> lines = new Lines();
  private final io.opentelemetry.api.trace.Tracer spans;

  public SpanTracer(OpenTelemetry openTelemetry) {
    spans = openTelemetry.getTracer("dev.orrery");
  }

  @Override
  public @Nullable String capture() {
    Context context = Context.current();
    if (!Span.fromContext(context).getSpanContext().isValid()) {
      return null;
    }
    StringBuilder trace = new StringBuilder();
    headers.inject(
        context, trace, (carrier, name, value) -> trace.append(name + ":" + value).append('\n'));
    return trace.toString();
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // The returned scope closes it.
  public Scope enter(String trace, Target<?> recipient, Object message) {
    Context sender = headers.extract(Context.root(), trace, lines);
    String name = recipient.protocol().getSimpleName() + " " + message.getClass().getSimpleName();
    Span span =
        spans.spanBuilder(name).setParent(sender).setSpanKind(SpanKind.CONSUMER).startSpan();
    if (span.isRecording()) {
      span.setAttribute("orrery.node", recipient.messaging().node().name());
      span.setAttribute(
          "orrery.service",
          recipient instanceof Resident<?> resident ? resident.label() : recipient.toString());
      span.setAttribute("orrery.message", message.getClass().getName());
    }
    io.opentelemetry.context.Scope current = sender.with(span).makeCurrent();
    return failure -> {
      current.close();
      if (failure != null) {
        span.recordException(failure).setStatus(StatusCode.ERROR);
      }
      span.end();
    };
  }

  private static final class Lines implements TextMapGetter<String> {
    @Override
    @SuppressWarnings("deprecation") // The interface still demands it.
    public Iterable<String> keys(String trace) {
      return trace.lines().map(line -> line.split(":", 2)[0]).toList();
    }

    @Override
    public @Nullable String get(@Nullable String trace, String name) {
      return trace == null
          ? null
          : trace
              .lines()
              .filter(line -> line.startsWith(name + ":"))
              .map(line -> line.substring(name.length() + 1))
              .findFirst()
              .orElse(null);
    }
  }
}
