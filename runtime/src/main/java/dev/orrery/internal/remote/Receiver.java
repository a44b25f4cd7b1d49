package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.message.Gone;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Tracer;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.network.Inbound;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Takes parcels off a link's thread: it reads their heads, and leaves their bodies encoded. */
final class Receiver implements Inbound {
  private static final int RECENT = 256;

  private final Remoting remoting;
  private final Listings listings;
  private final Letter.Decoder decoder;

  /** Recent recipients by the low bits of their ids. One that has stopped still refuses rightly. */
  private final @Nullable Target<?>[] recent = new Target<?>[RECENT];

  private final long[] recentIds = new long[RECENT];

  Receiver(Remoting remoting, Listings listings) {
    this.remoting = remoting;
    this.listings = listings;
    decoder = (bytes, protocol) -> remoting.codecs.of(protocol).decode(bytes);
  }

  @Override
  public void receive(NodeId peer, ByteBuffer in) {
    try {
      read(peer, in);
    } catch (RuntimeException e) {
      String detail = "a parcel from " + peer + " cannot be read: " + e;
      remoting.deadLetters.reportUnread(
          "node " + remoting.messaging.node(), Reason.UNDECODABLE, detail);
      throw e;
    }
  }

  private void read(NodeId peer, ByteBuffer in) {
    byte kind = in.get();
    long number = in.getLong();
    switch (kind) {
      case Kind.MESSAGE -> deliver(number, new Letter(Bytes.rest(in)));
      case Kind.LETTER ->
          deliver(number, LetterHead.read(in, id -> new RemoteCaller(remoting, peer, id)));
      case Kind.ANSWER -> remoting.calls.answered(number, Bytes.rest(in), peer);
      case Kind.ADMITTED -> remoting.calls.admitted(number);
      case Kind.FAILURE -> remoting.calls.failed(number, WireFailure.read(in), peer);
      case Kind.PASSED_ON -> remoting.calls.passedOn(number, peer, NodeId.read(in));
      case Kind.WATCH ->
          remoting.watches.watchFor(
              peer, number, target(in.getLong()), in.hasRemaining() ? Bytes.text(in) : null);
      case Kind.UNWATCH -> remoting.watches.unwatchFor(peer, number);
      case Kind.TERMINATED -> remoting.watches.fire(number, Reason.STOPPED);
      case Kind.STREAM_SUBSCRIBE ->
          remoting.senders.subscribe(peer, number, in.getLong(), Credit.read(in));
      case Kind.STREAM_CREDIT -> remoting.senders.allow(peer, number, Credit.read(in));
      case Kind.STREAM_CANCEL -> remoting.senders.cancel(peer, number);
      case Kind.STREAM_ITEM -> remoting.subscriptions.item(peer, number, Bytes.rest(in));
      case Kind.STREAM_END ->
          remoting.subscriptions.ended(
              peer, number, in.hasRemaining() ? WireFailure.read(in).failure() : null);
      default -> throw new IllegalArgumentException("Unknown kind of parcel: " + kind);
    }
  }

  @Override
  public void linkEnded(NodeId peer) {
    remoting.calls.linkEnded(peer);
    remoting.watches.linkEnded(peer);
    remoting.senders.linkEnded(peer);
    remoting.subscriptions.linkEnded(peer);
  }

  @Override
  public void announced(Listing listing) {
    listings.announced(listing);
  }

  @Override
  public void withdrawn(Listing listing) {
    listings.withdrawn(listing);
  }

  private void deliver(long id, Letter letter) {
    letter.encoded(decoder);
    remoting.messaging.instruments().noteTrace(letter, Tracer::arrived);
    if (remoting.refusing) {
      target(id)
          .refuse(letter, Reason.STOPPED, "node " + remoting.messaging.node() + " is closing");
    } else {
      target(id).deliver(letter);
    }
  }

  private Target<?> target(long id) {
    int index = (int) id & (RECENT - 1);
    Target<?> target = recent[index];
    if (target == null || recentIds[index] != id) {
      target = remoting.target(new Address.Fixed(remoting.messaging.node(), id), Object.class);
      recent[index] = target instanceof Gone ? null : target;
      recentIds[index] = id;
    }
    return target;
  }
}
