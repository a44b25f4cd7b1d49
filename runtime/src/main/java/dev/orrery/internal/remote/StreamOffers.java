package dev.orrery.internal.remote;

import dev.orrery.Registration;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The publishers that have left this node in a message, each until it has its one subscriber or its
 * time is up. For any thread.
 */
final class StreamOffers {
  private final ConcurrentHashMap<Long, Offer<?>> offers = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();
  private final Timers timers;
  private final long timeoutNanos;

  /** Closing it forgets the publisher, which was never subscribed to. */
  final class Offer<T> extends Timer implements Registration {
    final long id = lastId.incrementAndGet();
    final Flow.Publisher<T> source;
    final WireType<T> items;

    private Offer(Flow.Publisher<T> source, WireType<T> items) {
      this.source = source;
      this.items = items;
    }

    @Override
    protected void expire() {
      offers.remove(id);
    }

    @Override
    protected void abandon() {
      expire();
    }

    @Override
    public void close() {
      var unused = take(id);
    }
  }

  StreamOffers(Timers timers, Duration timeout) {
    this.timers = timers;
    this.timeoutNanos = Timers.nanos(timeout);
  }

  <T> Offer<T> add(Flow.Publisher<T> source, WireType<T> items) {
    Offer<T> offer = new Offer<>(source, items);
    offers.put(offer.id, offer);
    timers.start(offer, timers.now() + timeoutNanos, offer.id);
    return offer;
  }

  @Nullable Offer<?> find(long id) {
    return offers.get(id);
  }

  @Nullable Offer<?> take(long id) {
    Offer<?> offer = offers.remove(id);
    if (offer != null) {
      timers.cancel(offer);
    }
    return offer;
  }

  int size() {
    return offers.size();
  }
}
