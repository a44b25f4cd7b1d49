package dev.orrery.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.WireType;
import java.util.concurrent.Flow;

/** A stream that came in a message. It flows straight from its origin, wherever it has been. */
record RemotePublisher<T>(
    StreamSubscriptions subscriptions, NodeId origin, long id, WireType<T> items)
    implements Flow.Publisher<T> {
  @Override
  public void subscribe(Flow.Subscriber<? super T> subscriber) {
    subscriptions.subscribe(this, requireNonNull(subscriber, "subscriber"));
  }

  @Override
  public String toString() {
    return "stream " + id + " from " + origin;
  }
}
