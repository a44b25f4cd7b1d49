package dev.orrery.benchmarks.bus;

import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.load.Window;
import dev.orrery.benchmarks.measure.Certificate;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.benchmarks.measure.Ports;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A clustered Vert.x here, sending from one context, and a {@link BusServer}. */
final class BusPair implements AutoCloseable {
  private static final int FRAME_BYTES = 500 * Window.PAYLOAD_BYTES;

  private final DeliveryOptions timeout =
      new DeliveryOptions().setSendTimeout(Calls.TIMEOUT.toMillis());
  private final Jvm server;
  private final EventBus bus;
  private final Context context;
  private Buffer frame = Buffer.buffer(FRAME_BYTES);

  BusPair(@Nullable Certificate certificate) throws Exception {
    List<Integer> ports = Ports.free(2);
    List<Object> args = new ArrayList<>(ports.reversed());
    if (certificate != null) {
      args.add(certificate.folder());
    }
    server = Jvm.peer(BusServer.class, args);
    Vertx vertx = BusServer.join(ports.get(0), ports.get(1), certificate);
    bus = vertx.eventBus();
    context = vertx.getOrCreateContext();
    var ready = new CountDownLatch(1);
    bus.consumer(
        BusServer.READY,
        greeting -> {
          greeting.reply(true);
          ready.countDown();
        });
    Check.await(ready);
  }

  void stream(Meter meter) throws Exception {
    var window = new Window(Window.BLOCKS);
    bus.<Long>consumer(BusServer.SOURCE, ack -> window.acknowledge(ack.body()))
        .completion()
        .await();
    window.measure(meter, this::append);
  }

  private void append(long number) {
    if (frame.appendBytes(Window.payload(number)).length() == FRAME_BYTES) {
      Buffer full = frame;
      frame = Buffer.buffer(FRAME_BYTES);
      context.runOnContext(ignored -> bus.send(BusServer.SINK, full));
    }
  }

  /** Runs a caller's job on the event loop, each request from the reply to the last. */
  void call(Calls job) {
    context.runOnContext(ignored -> callFrom(0, job.count(), job));
  }

  private void callFrom(long number, long left, Calls job) {
    if (left == 0 || number < 0) {
      job.lastAnswer().complete(number);
    } else {
      request(number, answer -> callFrom(answer, left - 1, job));
    }
  }

  void ask(long number, LongConsumer answer) {
    context.runOnContext(ignored -> request(number, answer));
  }

  private void request(long number, LongConsumer answer) {
    bus.<Long>request(BusServer.CALLEE, number, timeout)
        .onComplete(reply -> answer.accept(reply.body()), failure -> answer.accept(-1));
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
