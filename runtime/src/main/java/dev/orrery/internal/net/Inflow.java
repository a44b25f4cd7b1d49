package dev.orrery.internal.net;

import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.internal.limit.Shares;
import dev.orrery.internal.limit.Shares.Share;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a socket's frames to the user's service, and stops it after the last. The socket is not
 * read while the mailbox is full, by its capacity or by {@code max-unread-size}, nor while the peer
 * is too far ahead of its own reading.
 */
final class Inflow {
  /** What a waiting frame costs besides its bytes, so that empty ones count too. */
  static final int FRAME_OVERHEAD = 64;

  /** A frame on its way through the service's adapter. */
  private static final class Arrival {
    final int length;

    Arrival(int length) {
      this.length = length;
    }

    @Override
    public String toString() {
      return "a frame of " + length + " bytes";
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Sent(Arrival arrival, byte[] frame) {}

  private final Channel channel;
  private final Executor loop;
  private final Share share;
  private final BooleanSupplier isHeldBack;
  private final int maxUnread;

  /** The rest of the last read, which the mailbox had no room for. */
  private final Queue<byte[]> held = new ArrayDeque<>();

  /** The frames of the arrivals in the mailbox; kept here, so that an eviction can free them. */
  private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();

  /** Piped to the service: unlike a message, it leaves no dead letter if that has stopped. */
  private final CompletableFuture<Void> allSent = new CompletableFuture<>();

  private final AtomicLong unread = new AtomicLong();
  private @Nullable Handle<Arrival> service;
  private boolean awaitingRoom;
  private boolean ended;
  private volatile boolean evicted;

  Inflow(Channel channel, Executor loop, Limits limits, Share share, BooleanSupplier isHeldBack) {
    this.share = share;
    this.isHeldBack = isHeldBack;
    this.channel = channel;
    this.loop = loop;
    this.maxUnread = limits.unreadBytes();
  }

  void add(byte[] frame) {
    if (!ended) {
      held.add(frame);
      share.add(frame.length + FRAME_OVERHEAD);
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

  /** Frees what the service has not yet taken, and gives it no more. For any thread. */
  void evict() {
    evicted = true;
    sent.clear();
  }

  boolean isPaused() {
    return !channel.config().isAutoRead();
  }

  void feed() {
    while (service != null && hasRoom() && !held.isEmpty()) {
      byte[] frame = held.remove();
      unread.addAndGet(frame.length + FRAME_OVERHEAD);
      Arrival arrival = new Arrival(frame.length);
      sent.add(new Sent(arrival, frame));
      CompletableFuture<Void> room = service.send(arrival).toCompletableFuture();
      if (!room.isDone() || room.isCompletedExceptionally()) {
        awaitingRoom = true;
        var unused = room.whenCompleteAsync((nothing, failure) -> admitted(failure), loop);
      }
    }
    if (service != null && ended && held.isEmpty()) {
      allSent.complete(null);
    }
    // After the end, read and drop: closing on unread bytes resets the connection, which can cost
    // the peer our last frames. Netty's switch is used since Vert.x's pause() holds frames back
    // past the news that the socket has closed.
    channel.config().setAutoRead(ended || (held.isEmpty() && wantsMore()));
  }

  private boolean wantsMore() {
    return hasRoom()
        && !(unread.get() > Shares.SMALL_BYTES && share.isTight())
        && !isHeldBack.getAsBoolean();
  }

  private boolean hasRoom() {
    return !awaitingRoom && unread.get() < maxUnread;
  }

  private void admitted(@Nullable Throwable failure) {
    awaitingRoom = false;
    if (failure == null) {
      feed();
    } else {
      discard();
    }
  }

  /** In the service's turn. Reading resumes at half the limit, to wake the loop less often. */
  private byte @Nullable [] take(Arrival arrival) {
    // Those before it were lost with their messages, as when a restart fails.
    for (Sent next = sent.poll(); next != null && !evicted; next = sent.poll()) {
      int cost = next.frame.length + FRAME_OVERHEAD;
      share.add(-cost);
      long left = unread.addAndGet(-cost);
      if (fellTo(maxUnread / 2, left, cost) || fellTo(Shares.SMALL_BYTES, left, cost)) {
        loop.execute(this::feed);
      }
      if (next.arrival == arrival) {
        return next.frame;
      }
    }
    return null;
  }

  private static boolean fellTo(int mark, long left, int cost) {
    return left <= mark && left + cost > mark;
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
    fed = spec.skipsExpiredCalls() ? fed.skipExpiredCalls() : fed;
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

    private @Nullable M translate(Arrival arrival) {
      byte[] frame = take(arrival);
      return frame == null ? null : toMessage.apply(frame);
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
