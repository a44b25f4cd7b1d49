package dev.orrery.cluster.internal.tracing;

import static dev.orrery.cluster.TestCluster.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.orrery.CallException;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.SharedCluster;
import dev.orrery.cluster.TestCluster;
import dev.orrery.cluster.Tracing;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.testkit.TestNode;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

@ExtendWith(SharedCluster.class)
class TracingTest {
  @RegisterExtension static final OpenTelemetryExtension OTEL = OpenTelemetryExtension.create();

  record Ask(Reply<String> reply) {}

  private final Span request =
      OTEL.getOpenTelemetry().getTracer("test").spanBuilder("request").startSpan();
  private final Context traced =
      Context.root().with(request).with(Baggage.builder().put("user", "a:b\nc").build());

  @Test
  void aTraceAndItsBaggageFollowATellAndThenACallAcrossNodes(TestCluster cluster) throws Exception {
    for (int node = 0; node < 3; node++) {
      Tracing.enable(cluster.node(node), OTEL.getOpenTelemetry());
    }
    Key<Ask> back = Key.of("traced-back", Ask.class);
    Key<String> front = Key.of("traced-front", String.class);
    CompletableFuture<String> user = new CompletableFuture<>();
    cluster
        .node(2)
        .spawn(
            Spec.<Ask>of(
                    Ask.class,
                    () ->
                        (context, ask) ->
                            ask.reply().complete(Baggage.current().getEntryValue("user")))
                .named(back));
    cluster
        .node(1)
        .spawn(
            Spec.<String>of(
                    String.class,
                    () ->
                        (context, message) ->
                            user.complete(context.node().lookup(back).call(Ask::new, PATIENCE)))
                .on(Dispatcher.sequential())
                .named(front));

    traced.wrap(() -> cluster.node(0).lookup(front).tell("go")).run();

    assertThat(user.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isEqualTo("a:b\nc");
    await().atMost(PATIENCE).until(() -> OTEL.getSpans().size() == 2);
    assertThat(spanOn("n1").getParentSpanId()).isEqualTo(request.getSpanContext().getSpanId());
    assertThat(spanOn("n2").getParentSpanId()).isEqualTo(spanOn("n1").getSpanId());
    assertThat(spanOn("n2").getTraceId()).isEqualTo(request.getSpanContext().getTraceId());
  }

  @Test
  void aTestNodeIsTracedToo() {
    try (TestNode node = TestNode.start()) {
      Tracing.enable(node, OTEL.getOpenTelemetry());
      Handle<String> service = node.spawn(Spec.of(String.class, () -> (context, text) -> {}));

      traced.wrap(() -> service.tell("go")).run();
      node.awaitIdle();

      assertThat(spanOn("local").getParentSpanId()).isEqualTo(request.getSpanContext().getSpanId());
    }
  }

  @Test
  void aFailureMarksItsSpanAndTheTraceDoesNotLeakIntoTheNextMessage() {
    try (Node node = Node.start()) {
      Tracing.enable(node, OTEL.getOpenTelemetry());
      Handle<Ask> service =
          node.spawn(
              Spec.<Ask>of(
                      Ask.class,
                      () ->
                          (context, ask) -> {
                            if (Span.current().getSpanContext().isValid()) {
                              throw new IllegalStateException("traced");
                            }
                            ask.reply().complete("untraced");
                          })
                  .on(Dispatcher.thread("one")));

      assertThatThrownBy(
              () -> traced.wrapSupplier(() -> service.<String>call(Ask::new, PATIENCE)).get())
          .isInstanceOf(CallException.class);

      assertThat(service.<String>call(Ask::new, PATIENCE)).isEqualTo("untraced");
      assertThat(OTEL.getSpans())
          .singleElement()
          .extracting(span -> span.getStatus().getStatusCode())
          .isEqualTo(StatusCode.ERROR);
    }
  }

  @Test
  void whenOffOrOutsideASpanAMessageStaysOnThePlainPath() {
    try (Node node = Node.start()) {
      var messaging = Target.of(node.lookup(Key.of("any", String.class))).messaging();
      assertThat(traced.wrapSupplier(() -> envelopeOn(messaging)).get())
          .isExactlyInstanceOf(Envelope.class);
      Tracing.enable(node, OTEL.getOpenTelemetry());
      assertThat(envelopeOn(messaging)).isExactlyInstanceOf(Envelope.class);
    }
  }

  /** What a tell from this thread delivers. */
  private static Envelope envelopeOn(Messaging messaging) {
    AtomicReference<Envelope> delivered = new AtomicReference<>();
    new AddressedTarget<>(messaging, new Address.Name("catcher"), String.class) {
      @Override
      public void deliver(Envelope envelope) {
        delivered.set(envelope);
      }

      @Override
      public Registration watch(Consumer<Reason> watcher) {
        return () -> {};
      }
    }.tell("m");
    return delivered.get();
  }

  private static SpanData spanOn(String node) {
    return OTEL.getSpans().stream()
        .filter(
            span -> node.equals(span.getAttributes().get(AttributeKey.stringKey("orrery.node"))))
        .findFirst()
        .orElseThrow();
  }
}
