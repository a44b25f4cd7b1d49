package dev.orrery.internal.remote;

import dev.orrery.Handle;
import dev.orrery.Reply;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.References;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Handles;
import dev.orrery.internal.message.Target;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;

/** A handle travels as its address; a reply or a stream as its own node and its id there. */
record WireReferences(Remoting remoting, Handles handles) implements References {
  @Override
  public byte[] writeHandle(Handle<?> handle) {
    return Target.of(handle).address().writeTo(new Bytes()).toArray();
  }

  @Override
  public <M> Handle<M> readHandle(byte[] bytes, Class<M> protocol) {
    return handles.resolve(Address.read(ByteBuffer.wrap(bytes)), protocol);
  }

  @Override
  public <R> byte[] writeReply(Reply<R> reply, WireType<R> answer) {
    return switch (reply) {
      case Call<R> call when call.messaging() == remoting.messaging ->
          write(call, remoting.messaging.node(), remoting.calls.expecting(call, answer));
      case RemoteReply<R> passedOn ->
          write(passedOn.caller, passedOn.caller.node, passedOn.caller.id);
      case Loopback.CopyingReply<R> copying -> writeReply(copying.call(), answer);
      default ->
          throw new IllegalArgumentException(
              "Only a reply that this node's ask or call made can travel, not " + reply);
    };
  }

  @Override
  @SuppressWarnings("unchecked") // It left this node in a field of the same type.
  public <R> Reply<R> readReply(byte[] bytes, WireType<R> answer) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    NodeId node = NodeId.read(in);
    long id = in.getLong();
    Call<?> own = node.equals(remoting.messaging.node()) ? remoting.calls.find(id) : null;
    if (own != null && remoting.loopback) {
      return new Loopback.CopyingReply<>((Call<R>) own, answer);
    }
    return own != null
        ? (Reply<R>) own
        : new RemoteReply<>(new RemoteCaller(remoting, node, id), answer);
  }

  @Override
  public <T> byte[] writeStream(Flow.Publisher<T> stream, WireType<T> items) {
    if (stream instanceof RemotePublisher<T> passedOn) {
      Encoded.noteStream(() -> {});
      return write(passedOn.origin(), passedOn.id());
    }
    StreamOffers.Offer<T> offer = remoting.offers.add(stream, items);
    Encoded.noteStream(offer);
    return write(remoting.messaging.node(), offer.id);
  }

  @Override
  @SuppressWarnings("unchecked") // It left this node in a field of the same type.
  public <T> Flow.Publisher<T> readStream(byte[] bytes, WireType<T> items) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    NodeId origin = NodeId.read(in);
    long id = in.getLong();
    StreamOffers.Offer<?> own =
        origin.equals(remoting.messaging.node()) ? remoting.offers.find(id) : null;
    return own != null
        ? (Flow.Publisher<T>) own.source
        : new RemotePublisher<>(remoting.subscriptions, origin, id, items);
  }

  private static byte[] write(Caller caller, NodeId node, long id) {
    Encoded.noteWritten(caller);
    return write(node, id);
  }

  private static byte[] write(NodeId node, long id) {
    return node.writeTo(new Bytes()).putLong(id).toArray();
  }
}
