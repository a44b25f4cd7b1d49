package dev.orrery.internal.net;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a socket's frames to the user's service, and stops it after the last. The socket is not
 * read while the mailbox is full, by its capacity or by {@code max-unread-size}.
 */
final class Inflow {
  /** What a waiting frame costs besides its bytes, so that empty ones count too. */
  static final int FRAME_OVERHEAD = 64;

  /** A frame on its way through the service's adapter. */
  private static final class Arrival {
    final byte[] frame;

    Arrival(byte[] frame) {
      this.frame = frame;
    }

    @Override
    public String toString() {
      return "a frame of " + frame.length + " bytes";
    }
  }

  private final Channel channel;
  private final Executor loop;
  private final int maxUnread;

  /** The rest of the last read, which the mailbox had no room for. */
  private final Queue<byte[]> held = new ArrayDeque<>();

  /** Piped to the service: unlike a message, it leaves no dead letter if that has stopped. */
  private final CompletableFuture<Void> allSent = new CompletableFuture<>();

  private final AtomicLong unread = new AtomicLong();
  private @Nullable Handle<Arrival> service;
  private boolean awaitingRoom;
  private boolean ended;

  Inflow(Channel channel, Executor loop, Limits limits) {
    this.channel = channel;
    this.loop = loop;
    this.maxUnread = limits.unreadBytes();
  }

  void add(byte[] frame) {
    if (!ended) {
      held.add(frame);
      feed();
    }
  }

  void end() {
    ended = true;
    feed();
  }

  /** The service has gone, and nobody is left to read. */
  void discard() {
    ended = true;
    held.clear();
    feed();
  }

  boolean isPaused() {
    return !channel.config().isAutoRead();
  }

  private void feed() {
    while (service != null && hasRoom() && !held.isEmpty()) {
      byte[] frame = held.remove();
      unread.addAndGet(frame.length + FRAME_OVERHEAD);
      CompletableFuture<Void> room = service.send(new Arrival(frame)).toCompletableFuture();
      if (!room.isDone() || room.isCompletedExceptionally()) {
        awaitingRoom = true;
        var unused = room.whenCompleteAsync((nothing, failure) -> sent(failure), loop);
      }
    }
    if (service != null && ended && held.isEmpty()) {
      allSent.complete(null);
    }
    // After the end, read and drop: closing on unread bytes resets the connection, which can cost
    // the peer our last frames. Netty's switch is used since Vert.x's pause() holds frames back
    // past the news that the socket has closed.
    channel.config().setAutoRead(ended || (held.isEmpty() && hasRoom()));
  }

  private boolean hasRoom() {
    return !awaitingRoom && unread.get() < maxUnread;
  }

  private void sent(@Nullable Throwable failure) {
    awaitingRoom = false;
    if (failure == null) {
      feed();
    } else {
      discard();
    }
  }

  /** In the service's turn. Reading resumes at half the limit, to wake the loop less often. */
  private void taken(byte[] frame) {
    int cost = frame.length + FRAME_OVERHEAD;
    long left = unread.addAndGet(-cost);
    if (left <= maxUnread / 2 && left + cost > maxUnread / 2) {
      loop.execute(this::feed);
    }
  }

  /** For a function that should give the service no message. In the service's turn. */
  static <M> @Nullable M stop(ServiceContext<M> context) {
    context.stop();
    return null;
  }

  /** The same spec, with each of its instances fed from here. For any thread. */
  <M> Spec<M> feeding(Spec<M> spec, Function<byte[], ? extends M> toMessage) {
    Spec<M> fed =
        Spec.of(spec.protocol(), () -> new Fed<>(spec.factory().get(), toMessage))
            .supervised(spec.supervision());
    fed = spec.key().map(fed::named).orElse(fed);
    fed = spec.dispatcher().map(fed::on).orElse(fed);
    return spec.capacity().isPresent() ? fed.mailbox(spec.capacity().getAsInt()) : fed;
  }

  /** Frames come through an adapter, so they also reach whatever the service has become. */
  private final class Fed<M> implements Service<M> {
    private final Service<M> user;
    private final Function<byte[], ? extends M> toMessage;

    Fed(Service<M> user, Function<byte[], ? extends M> toMessage) {
      this.user = user;
      this.toMessage = toMessage;
    }

    @Override
    public void onStart(ServiceContext<M> context) throws Exception {
      Handle<Arrival> adapter = context.adapter(Arrival.class, this::translate);
      context.pipe(allSent, (nothing, never) -> stop(context));
      loop.execute(
          () -> {
            service = adapter;
            feed();
          });
      user.onStart(context);
    }

    private M translate(Arrival arrival) {
      taken(arrival.frame);
      return toMessage.apply(arrival.frame);
    }

    @Override
    public void receive(ServiceContext<M> context, M message) throws Exception {
      user.receive(context, message);
    }

    @Override
    public void onStop(ServiceContext<M> context) throws Exception {
      user.onStop(context);
    }

    @Override
    public Dispatcher dispatcher() {
      return user.dispatcher();
    }
  }
}
