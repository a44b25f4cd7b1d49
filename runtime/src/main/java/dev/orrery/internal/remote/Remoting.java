package dev.orrery.internal.remote;

import com.typesafe.config.Config;
import dev.orrery.Handle;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.Codecs;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Gone;
import dev.orrery.internal.message.Handles;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.network.Inbound;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.settings.StreamSettings;
import dev.orrery.internal.timer.Timers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a node needs in order to speak with others. For any thread. */
public final class Remoting {
  /** The limit on one encoded message or answer. */
  static final int MAX_BYTES = 16 << 20;

  final Messaging messaging;
  final Timers timers;
  final DeadLetters deadLetters;
  final Network network;
  final Codecs codecs;
  final CallTable calls;
  final WatchTable watches;
  final StreamOffers offers;
  final StreamSenders senders;
  final StreamSubscriptions subscriptions;
  private final Registry registry;
  volatile boolean refusing;

  /** Whether a {@link Loopback} is installed. */
  volatile boolean loopback;

  public Remoting(
      Config config,
      Messaging messaging,
      Timers timers,
      Callbacks callbacks,
      DeadLetters deadLetters,
      LogLimit logLimit,
      Registry registry,
      Network network,
      Handles handles) {
    this.messaging = messaging;
    this.timers = timers;
    this.deadLetters = deadLetters;
    this.registry = registry;
    this.network = network;
    calls = new CallTable(messaging.node(), deadLetters, callbacks);
    watches = new WatchTable(network);
    StreamSettings streams = StreamSettings.from(config);
    offers = new StreamOffers(timers, streams.subscribeTimeout());
    senders =
        new StreamSenders(
            offers, network, callbacks::run, (callers, to) -> passOn(callers, null, to));
    subscriptions =
        new StreamSubscriptions(messaging.node(), streams, network, callbacks::run, logLimit);
    codecs = new Codecs(config, new WireReferences(this, handles));
  }

  public Codecs codecs() {
    return codecs;
  }

  public Inbound inbound(Listings listings) {
    return new Receiver(this, listings);
  }

  /** The target at an address, here or elsewhere. One that is here keeps its own protocol. */
  public Target<?> target(Address.Fixed address, Class<?> protocol) {
    if (!address.node().equals(messaging.node())) {
      return new RemoteTarget<>(this, address, protocol);
    }
    Target<?> found = registry.find(address.id());
    return found != null ? found : new Gone<>(messaging, address, protocol);
  }

  /** The way to a listing's holder, on this node or another. */
  public Target<?> holderOf(Listing listing) {
    return listing.holder().node().equals(messaging.node())
        ? target(listing.holder(), Object.class)
        : new RemoteTarget<>(this, listing.holder(), Object.class, listing);
  }

  /** A higher ballot has replaced that holder of a singleton or a shard. */
  public void replaced(Address.Fixed holder) {
    calls.replaced(holder);
  }

  /** As {@link #target}, and refuses a service of this node that has another protocol. */
  @SuppressWarnings("unchecked") // Object stands for a Handle<?>, which sends nothing.
  public <M> Handle<M> handle(Address.Fixed address, Class<M> protocol) {
    Target<?> target = target(address, protocol);
    if (protocol != Object.class && !target.protocol().isAssignableFrom(protocol)) {
      throw new IllegalArgumentException(
          "%s speaks %s, not %s"
              .formatted(target, target.protocol().getName(), protocol.getName()));
    }
    return (Handle<M>) target;
  }

  /** How many calls, watches and streams the tables hold. */
  public int entries() {
    return calls.size() + watches.size() + offers.size() + senders.size() + subscriptions.size();
  }

  /**
   * Makes dead letters of further messages from other nodes, which would keep this one from ever
   * draining. Answers and terminations still pass, so services can finish their work.
   */
  public void refuseMessages() {
    refusing = true;
  }

  /** Fails the calls and ends the streams that still wait for another node. */
  public void close() {
    calls.close();
    senders.close();
    subscriptions.close();
  }

  /**
   * Lets each call know that its reply goes to that node, so that it need not wait for a node that
   * has died. The call whose own letter this is knows already.
   */
  @SuppressWarnings("ReferenceEquality") // A call is itself alone.
  void passOn(List<Caller> callers, @Nullable Call<?> own, NodeId to) {
    for (Caller caller : callers) {
      if (caller instanceof RemoteCaller remote) {
        remote.passOn(to);
      } else if (caller != own && caller instanceof Call<?> call) {
        calls.passedOn(call, messaging.node(), to);
      }
    }
  }

  static String tooLarge(String what, byte[] body) {
    return "the %s is %d bytes when encoded, and the limit is %d (16 MiB); send it in parts"
        .formatted(what, body.length, MAX_BYTES);
  }
}
