package dev.orrery.internal.remote;

import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.network.Capability;

/** A call that waits on another node, as its letter's receiver knows it. */
final class RemoteCaller implements Caller {

  final Remoting remoting;
  final NodeId node;
  final long id;
  private volatile boolean done;

  /** On this node's timers, and later than the caller's own by the time on the wire. */
  private long deadline = Long.MAX_VALUE;

  RemoteCaller(Remoting remoting, NodeId node, long id) {
    this.remoting = remoting;
    this.node = node;
    this.id = id;
  }

  @Override
  public void admit() {
    done = true;
    remoting.network.send(node, new Outgoing(Kind.ADMITTED, id));
  }

  @Override
  public void abort(Failure failure) {
    if (!done) {
      done = true;
      remoting.network.send(
          node, new Outgoing(Kind.FAILURE, id, encode(failure, false), Outgoing.NOTHING));
    }
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public boolean endsBy(long time) {
    return deadline <= time;
  }

  /** Before the letter is delivered. */
  void givesUpIn(long nanos) {
    long now = remoting.timers.now();
    deadline = now + Math.clamp(nanos, 0, Long.MAX_VALUE - now);
  }

  /** Tells the caller's node that the reply goes on to another. */
  void passOn(NodeId to) {
    if (remoting.network.has(node, Capability.PASSED_REPLIES)) {
      byte[] head = to.writeTo(new Bytes()).toArray();
      remoting.network.send(node, new Outgoing(Kind.PASSED_ON, id, head, Outgoing.NOTHING));
    }
  }

  void noteAnswered() {
    done = true;
  }

  byte[] encode(Failure failure, boolean isReply) {
    return new WireFailure(failure, isReply)
        .toBytes(remoting.network.has(node, Capability.EXCEPTION_CLASSES));
  }

  @Override
  public String toString() {
    return "a call from " + node;
  }
}
