package dev.orrery.internal.group;

import static java.util.Objects.requireNonNull;

import dev.orrery.Handle;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Spec;
import dev.orrery.Supervision;
import dev.orrery.Topic;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.DeadLetters;
import dev.orrery.internal.message.Instruments;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Keeper;
import dev.orrery.internal.service.Spawner;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A node with subscribers lists one {@link Relay} for the topic. A publisher tells its own node's
 * subscribers directly, and sends one copy to each other node's relay, which decodes it once.
 */
public final class Topics implements Listings.Table {
  private final NodeId node;
  private final Instruments instruments;
  private final DeadLetters deadLetters;
  private final Listings listings;
  private final Spawner spawner;
  private final Budget.Account account;
  private final Roster subscribers = new Roster();
  private final ConcurrentHashMap<String, Holders> remoteRelays = new ConcurrentHashMap<>();

  /** Guarded by the roster. */
  private final Map<String, Cell<?>> relays = new HashMap<>();

  public Topics(
      NodeId node,
      Instruments instruments,
      DeadLetters deadLetters,
      Listings listings,
      Spawner spawner,
      Budget.Account account) {
    this.account = account;
    this.node = node;
    this.instruments = instruments;
    this.deadLetters = deadLetters;
    this.listings = listings;
    this.spawner = spawner;
  }

  public <M> Topic<M> topic(Key<M> key) {
    return new Named<>(requireNonNull(key, "key"));
  }

  @Override
  public void add(Listing listing) {
    if (!listing.holder().node().equals(node)) {
      remoteRelays.compute(
          listing.name(),
          (name, known) -> {
            Holders all = known == null ? new Holders() : known;
            all.add(new Holders.Holder(listing.holder(), listings.holderOf(listing)));
            return all;
          });
    }
  }

  @Override
  public void remove(Listing listing) {
    remoteRelays.computeIfPresent(
        listing.name(),
        (name, all) -> {
          boolean last = all.isOnly(listing.holder());
          all.remove(listing.holder());
          return last ? null : all;
        });
  }

  private final class Named<M> implements Topic<M>, Roster.Changes {
    private final Key<M> key;

    Named(Key<M> key) {
      this.key = key;
    }

    @Override
    public void publish(M message) {
      boolean heard = tellSubscribers(requireNonNull(message, "message"));
      Holders others = remoteRelays.get(key.name());
      if (others != null) {
        for (Holders.Holder relay : others.all()) {
          instruments.forward(message, this, key.protocol(), relay.destination());
          heard = true;
        }
      }
      if (!heard) {
        reportUnheard(message);
      }
    }

    @Override
    public Registration subscribe(Handle<? super M> subscriber) {
      Target<?> target = Target.of(subscriber);
      if (target.address() instanceof Address.AnyMember
          || target.address() instanceof Address.KeyedMember) {
        throw new IllegalArgumentException("A group cannot subscribe to " + this + ": " + target);
      }
      return subscribers.enter(key.name(), target, this);
    }

    @Override
    public void entered(String name, Target<?> subscriber, boolean first) {
      if (first) {
        Spec<M> spec = Spec.of(key.protocol(), () -> new Relay<>(toString(), account, this::relay));
        Cell<M> relay = spawner.spawn(spec.supervised(Supervision.resume()), Keeper.NONE);
        relays.put(name, relay);
        listings.announce(new Listing(Listing.Kind.TOPIC, name, relay.address()));
      }
    }

    @Override
    public void left(String name, Target<?> subscriber, boolean last) {
      Cell<?> relay = last ? relays.remove(name) : null;
      if (relay != null) {
        listings.withdraw(new Listing(Listing.Kind.TOPIC, name, relay.address()));
        relay.stop();
      }
    }

    private void relay(M message) {
      if (!tellSubscribers(message)) {
        reportUnheard(message);
      }
    }

    private boolean tellSubscribers(M message) {
      boolean any = false;
      for (Target<?> subscriber : subscribers.targets(key.name())) {
        instruments.forward(message, this, key.protocol(), subscriber);
        any = true;
      }
      return any;
    }

    private void reportUnheard(M message) {
      deadLetters.report(
          new Envelope(message), this, Reason.NO_HOLDER, false, "it has no subscriber");
    }

    @Override
    public String toString() {
      return "topic:" + key.name();
    }
  }
}
