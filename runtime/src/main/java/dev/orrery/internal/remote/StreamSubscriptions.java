package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.settings.StreamSettings;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * This node's subscriptions to streams of other nodes, and the buffer that they share. For any
 * thread.
 *
 * <p>A subscription's window is a sixteenth of what the others have left free, and is chosen anew
 * each time that half of it has been read. So busy streams come to equal shares, and stalled ones
 * never use up the rest.
 */
final class StreamSubscriptions {
  private static final int SHARE = 16;
  private static final int LEAST_WINDOW_BYTES = 4096;

  private final ConcurrentHashMap<Long, RemoteSubscription<?>> open = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final NodeId self;
  private final StreamSettings settings;
  private final Network network;
  private final Executor callbacks;
  private final LogLimit logLimit;

  /** Guarded by this, as is each subscription's window. */
  private long freeBytes;

  StreamSubscriptions(
      NodeId self,
      StreamSettings settings,
      Network network,
      Executor callbacks,
      LogLimit logLimit) {
    this.self = self;
    this.settings = settings;
    this.network = network;
    this.callbacks = callbacks;
    this.logLimit = logLimit;
    this.freeBytes = settings.bufferBytes();
  }

  <T> void subscribe(RemotePublisher<T> stream, Flow.Subscriber<? super T> subscriber) {
    long id = lastId.incrementAndGet();
    RemoteSubscription<T> subscription =
        new RemoteSubscription<>(
            this, id, stream, subscriber, settings.readAhead(), network, callbacks, logLimit);
    if (stream.origin().equals(self)) {
      // It came home after its offer had gone.
      subscription.ended(Failure.STREAM_GONE);
    } else {
      open.put(id, subscription);
    }
    subscription.start();
  }

  void item(NodeId peer, long id, byte[] item) {
    RemoteSubscription<?> subscription = find(peer, id);
    if (subscription != null) {
      subscription.arrived(item);
    }
  }

  void ended(NodeId peer, long id, @Nullable Failure failure) {
    RemoteSubscription<?> subscription = find(peer, id);
    if (subscription != null) {
      subscription.ended(failure);
    }
  }

  void linkEnded(NodeId peer) {
    Failure why = new Failure(Reason.UNREACHABLE, true, "the link to " + peer + " ended");
    open.values().stream().filter(it -> it.origin().equals(peer)).forEach(it -> it.broke(why));
  }

  void close() {
    Failure why = new Failure(Reason.STOPPED, true, "node " + self + " has closed");
    open.values().forEach(it -> it.broke(why));
  }

  int size() {
    return open.size();
  }

  /** Gives back the subscription's window, and takes and returns its next. */
  synchronized long nextWindow(RemoteSubscription<?> subscription) {
    long window = Math.max(LEAST_WINDOW_BYTES, (freeBytes + subscription.window) / SHARE);
    hold(subscription, window);
    return window;
  }

  /** Has the subscription hold so many bytes of the buffer, until it is removed. */
  synchronized void hold(RemoteSubscription<?> subscription, long bytes) {
    freeBytes += subscription.window - bytes;
    subscription.window = bytes;
  }

  synchronized void remove(RemoteSubscription<?> subscription) {
    open.remove(subscription.id);
    hold(subscription, 0);
  }

  private @Nullable RemoteSubscription<?> find(NodeId peer, long id) {
    RemoteSubscription<?> found = open.get(id);
    return found != null && found.origin().equals(peer) ? found : null;
  }
}
