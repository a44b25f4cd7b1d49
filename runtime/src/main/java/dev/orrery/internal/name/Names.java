package dev.orrery.internal.name;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.Messaging;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who holds each name. If several nodes list one, this node keeps to the holder that it learned of
 * first, until that one goes. For any thread.
 */
public final class Names implements Listings.Table {
  private final ConcurrentHashMap<String, List<Listing>> holders = new ConcurrentHashMap<>();
  private final ConcurrentHashMap<String, Address.Fixed> claimedHere = new ConcurrentHashMap<>();
  private final Messaging messaging;
  private final Listings listings;
  private final RouteTable<String> routes;
  private volatile Supplier<List<String>> problems = List::of;

  public Names(Messaging messaging, Routing routing, Listings listings) {
    this.messaging = messaging;
    this.listings = listings;
    routes = new RouteTable<>(routing);
  }

  public <M> Handle<M> lookup(String name, Class<M> protocol) {
    return new NameHandle<>(name, protocol);
  }

  public @Nullable Destination holder(String name) {
    return routes.holder(name);
  }

  /** Gives a name to something on this node, unless something else here has it. */
  public void claim(String name, Address.Fixed holder) {
    claim(new Listing(Listing.Kind.NAME, name, holder));
  }

  /** As {@link #claim(String, Address.Fixed)}, for a listing that may have a ballot. */
  public void claim(Listing listing) {
    String name = listing.name();
    Address.Fixed earlier = claimedHere.putIfAbsent(name, listing.holder());
    if (earlier != null) {
      throw new IllegalStateException(
          "The name '%s' is taken by %s; stop that first, or use a group for several services"
              .formatted(name, earlier));
    }
    listings.announce(listing);
  }

  public void release(String name, Address.Fixed holder) {
    release(new Listing(Listing.Kind.NAME, name, holder));
  }

  public void release(Listing listing) {
    listings.withdraw(listing);
    claimedHere.remove(listing.name(), listing.holder());
  }

  /** Names what knows why singletons have no holders, for the error of a call that times out. */
  public void explainWith(Supplier<List<String>> problems) {
    this.problems = problems;
  }

  @Override
  public void add(Listing listing) {
    holders.compute(
        listing.name(),
        (name, known) -> {
          List<Listing> all = known == null ? new ArrayList<>(1) : known;
          all.add(listing);
          if (all.size() == 1) {
            routes.hold(name, listings.holderOf(listing));
          }
          return all;
        });
  }

  @Override
  public void remove(Listing listing) {
    holders.computeIfPresent(
        listing.name(),
        (name, all) -> {
          boolean wasHolder = all.getFirst().equals(listing);
          all.remove(listing);
          if (wasHolder) {
            routes.hold(name, all.isEmpty() ? null : listings.holderOf(all.getFirst()));
          }
          return all.isEmpty() ? null : all;
        });
  }

  private final class NameHandle<M> extends AddressedTarget<M> {
    private final String name;

    NameHandle(String name, Class<M> protocol) {
      super(messaging, new Address.Name(name), protocol);
      this.name = name;
    }

    @Override
    public void deliver(Envelope envelope) {
      routes.deliver(name, envelope, this);
    }

    @Override
    public Registration watch(Consumer<Reason> watcher) {
      return routes.watch(name, watcher);
    }

    @Override
    public String timeoutHint() {
      if (holder(name) != null) {
        return "";
      }
      List<String> known = problems.get();
      return "; node %s knows no holder of this name%s"
          .formatted(messaging.node(), known.isEmpty() ? "" : ", and " + String.join("; ", known));
    }
  }
}
