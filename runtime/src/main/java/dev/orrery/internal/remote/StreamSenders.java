package dev.orrery.internal.remote;

import dev.orrery.CallException;
import dev.orrery.Reason;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.ThrownClasses;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.stream.Puller;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The streams that flow from this node to subscribers on others. For any thread. */
final class StreamSenders {
  /** A subscription, by the id that its own node gave it. */
  private record Id(NodeId peer, long number) {}

  private final ConcurrentHashMap<Id, Sender<?>> senders = new ConcurrentHashMap<>();
  private final StreamOffers offers;
  private final Network network;
  private final Executor callbacks;
  private final BiConsumer<List<Caller>, NodeId> passOn;

  /** The last is told of the replies that items take to another node. */
  StreamSenders(
      StreamOffers offers,
      Network network,
      Executor callbacks,
      BiConsumer<List<Caller>, NodeId> passOn) {
    this.offers = offers;
    this.network = network;
    this.callbacks = callbacks;
    this.passOn = passOn;
  }

  void subscribe(NodeId peer, long number, long stream, Credit credit) {
    Id id = new Id(peer, number);
    StreamOffers.Offer<?> offer = offers.take(stream);
    if (offer == null) {
      sendEnd(id, Failure.STREAM_GONE);
    } else {
      start(id, offer, credit);
    }
  }

  void allow(NodeId peer, long number, Credit credit) {
    Sender<?> sender = senders.get(new Id(peer, number));
    if (sender != null) {
      sender.credit = credit;
      sender.wake();
    }
  }

  void cancel(NodeId peer, long number) {
    Sender<?> sender = senders.get(new Id(peer, number));
    if (sender != null) {
      sender.stop();
    }
  }

  void linkEnded(NodeId peer) {
    senders.values().stream().filter(sender -> sender.id.peer.equals(peer)).forEach(Sender::stop);
  }

  void close() {
    senders.values().forEach(Sender::stop);
  }

  int size() {
    return senders.size();
  }

  private <T> void start(Id id, StreamOffers.Offer<T> offer, Credit credit) {
    Sender<T> sender = new Sender<>(id, offer.items, credit);
    senders.put(id, sender);
    sender.start(offer.source);
  }

  private void sendEnd(Id id, @Nullable Failure failure) {
    byte[] head =
        failure == null ? Outgoing.NOTHING : new WireFailure(failure, false).toBytes(true);
    network.send(id.peer, new Outgoing(Kind.STREAM_END, id.number, head, Outgoing.NOTHING));
  }

  /** Encodes each item on the thread that gives it, as a tell does. */
  private final class Sender<T> extends Puller<T> {
    final Id id;
    private final WireType<T> type;
    volatile Credit credit;

    // Written in take, and read only once that has returned.
    private long items;
    private long bytes;

    Sender(Id id, WireType<T> type, Credit credit) {
      super(callbacks);
      this.id = id;
      this.type = type;
      this.credit = credit;
    }

    @Override
    protected boolean hasRoom() {
      Credit allowed = credit;
      return items < allowed.items() && bytes < allowed.bytes();
    }

    @Override
    protected void take(T item) {
      Encoded body;
      try {
        body = Encoded.of(type, item);
      } catch (CodecException e) {
        refuse(Reason.UNENCODABLE, "an item cannot be sent: " + e.getMessage());
        return;
      }
      if (body.bytes.length > Remoting.MAX_BYTES) {
        body.withdrawStreams();
        refuse(Reason.TOO_LARGE, Remoting.tooLarge("item", body.bytes));
        return;
      }
      items++;
      bytes += Credit.cost(body.bytes);
      passOn.accept(body.callers, id.peer);
      network.send(
          id.peer,
          new Outgoing(Kind.STREAM_ITEM, id.number, Outgoing.NOTHING, body.bytes) {
            @Override
            public void lost(Reason reason, boolean mayHaveArrived, String detail) {
              // Only with the link's epoch, whose end the subscriber learns of by itself.
              stop();
            }
          });
    }

    @Override
    protected void end(@Nullable Throwable thrown) {
      senders.remove(id);
      sendEnd(
          id,
          switch (thrown) {
            case null -> null;
            case CallException e ->
                new Failure(
                    e.reason(), true, String.valueOf(e.getMessage()), null, ThrownClasses.of(e));
            default -> Failure.thrown(thrown);
          });
    }

    void stop() {
      senders.remove(id);
      var unused = cancel();
    }

    private void refuse(Reason reason, String detail) {
      stop();
      sendEnd(id, new Failure(reason, true, detail));
    }
  }
}
