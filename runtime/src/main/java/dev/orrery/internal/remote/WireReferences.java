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

/** A handle travels as its address, and a reply as its caller's node and the call's id there. */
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

  private static byte[] write(Caller caller, NodeId node, long id) {
    Encoded.noteWritten(caller);
    return node.writeTo(new Bytes()).putLong(id).toArray();
  }
}
