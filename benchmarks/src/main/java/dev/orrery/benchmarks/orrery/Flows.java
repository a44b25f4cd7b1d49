package dev.orrery.benchmarks.orrery;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.StreamReader;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Meter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** A service's loop writes numbered payloads to a stream, which another process reads. */
final class Flows {
  private static final Key<Open> WRITER = Key.of("flow", Open.class);
  private static final Duration PATIENCE = Duration.ofSeconds(Check.PATIENCE_SECONDS);

  record Open(long count, Reply<Flow.Publisher<byte[]>> reply) {}

  private record Read(Flow.Publisher<byte[]> payloads, Reply<Long> inOrder) {}

  private Flows() {}

  static void serve(Node node) {
    node.spawn(
        Spec.<Open>of(Open.class, () -> Flows::write).named(WRITER).on(Dispatcher.sequential()));
  }

  static void measure(Meter meter, Node node) throws Exception {
    Handle<Read> reader =
        node.spawn(Spec.<Read>of(Read.class, () -> Flows::read).on(Dispatcher.sequential()));
    meter.rate(
        "",
        count -> {
          Counting subscriber = new Counting();
          open(node, count).subscribe(subscriber);
          Check.equal("Payloads in order", count, Check.await(subscriber.done));
          return count;
        });
    meter.rate(
        "loop",
        count -> {
          Flow.Publisher<byte[]> payloads = open(node, count);
          long inOrder = reader.<Long>call(reply -> new Read(payloads, reply), PATIENCE);
          Check.equal("Payloads in order", count, inOrder);
          return count;
        });
  }

  private static Flow.Publisher<byte[]> open(Node node, long count) {
    return node.lookup(WRITER).call(reply -> new Open(count, reply), PATIENCE);
  }

  private static void write(ServiceContext<Open> context, Open open) {
    open.reply.complete(
        context.writeStream(
            out -> {
              for (long number = 0; number < open.count; number++) {
                out.accept(Window.payload(number));
              }
            }));
  }

  private static void read(ServiceContext<Read> context, Read read) {
    Counting counting = new Counting();
    try (StreamReader<byte[]> payloads = context.readStream(read.payloads)) {
      payloads.forEach(counting::onNext);
    }
    read.inOrder.complete(counting.inOrder);
  }

  private static final class Counting implements Flow.Subscriber<byte[]> {
    final CompletableFuture<Long> done = new CompletableFuture<>();
    long inOrder;

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(byte[] payload) {
      inOrder += ByteBuffer.wrap(payload).getLong() == inOrder ? 1 : 0;
    }

    @Override
    public void onError(Throwable failure) {
      done.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      done.complete(inOrder);
    }
  }
}
