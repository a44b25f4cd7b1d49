package dev.orrery.internal.group;

import static java.util.Objects.requireNonNull;

import dev.orrery.Group;
import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Handles;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.RouteTable;
import dev.orrery.internal.name.Routing;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Each member of a group is one listing, owned by the node on which it joined. */
public final class Groups implements Listings.Table, Roster.Changes {
  private final Messaging messaging;
  private final Listings listings;
  private final Handles handles;
  private final RouteTable<String> routes;
  private final Roster joinedHere = new Roster();
  private final ConcurrentHashMap<String, Members> groups = new ConcurrentHashMap<>();

  public Groups(Messaging messaging, Routing routing, Listings listings, Handles handles) {
    this.messaging = messaging;
    this.listings = listings;
    this.handles = handles;
    routes = new RouteTable<>(routing);
  }

  public <M> Group<M> group(String name, Class<M> protocol) {
    return new InTurn<>(name, protocol);
  }

  @Override
  public void add(Listing listing) {
    groups.compute(
        listing.name(),
        (name, known) -> {
          Members members = known == null ? new Members() : known;
          members.holders.add(new Holders.Holder(listing.holder(), listings.holderOf(listing)));
          if (known == null) {
            routes.hold(name, members);
          }
          return members;
        });
  }

  @Override
  public void remove(Listing listing) {
    groups.computeIfPresent(
        listing.name(),
        (name, members) -> {
          if (members.holders.isOnly(listing.holder())) {
            // The last member stays in its list, so that a sender never finds the list empty.
            routes.hold(name, null);
            return null;
          }
          members.holders.remove(listing.holder());
          return members;
        });
  }

  @Override
  public void entered(String name, Target<?> member, boolean first) {
    listings.announce(listing(name, member));
  }

  @Override
  public void left(String name, Target<?> member, boolean last) {
    listings.withdraw(listing(name, member));
  }

  private static Listing listing(String name, Target<?> member) {
    if (member.address() instanceof Address.Fixed fixed) {
      return new Listing(Listing.Kind.GROUP, name, fixed);
    }
    throw new IllegalArgumentException(
        "Only a service or channel can join group '" + name + "', not " + member);
  }

  private List<Holders.Holder> holders(String name) {
    Members members = groups.get(name);
    return members == null ? List.of() : members.holders.all();
  }

  private abstract class GroupHandle<M> extends AddressedTarget<M> {
    final String name;

    GroupHandle(String name, Address address, Class<M> protocol) {
      super(messaging, address, protocol);
      this.name = name;
    }

    @Override
    public Registration watch(Consumer<Reason> watcher) {
      return new Members().watch(watcher);
    }

    @Override
    public String timeoutHint() {
      return holders(name).isEmpty() ? "; node " + messaging.node() + " knows no member" : "";
    }
  }

  private final class Keyed<M> extends GroupHandle<M> {
    private final String key;

    Keyed(String name, String key, Class<M> protocol) {
      super(name, new Address.KeyedMember(name, key), protocol);
      this.key = key;
    }

    @Override
    public void deliver(Envelope envelope) {
      routes.deliver(name, Letter.of(envelope).keyed(key), this);
    }
  }

  private final class InTurn<M> extends GroupHandle<M> implements Group<M> {
    InTurn(String name, Class<M> protocol) {
      super(name, new Address.AnyMember(name), protocol);
    }

    @Override
    public void deliver(Envelope envelope) {
      routes.deliver(name, envelope, this);
    }

    @Override
    public Registration join(Handle<? super M> member) {
      return joinedHere.enter(name, Target.of(member), Groups.this);
    }

    @Override
    public Handle<M> byKey(String key) {
      return new Keyed<>(name, requireNonNull(key, "key"), protocol());
    }

    @Override
    public void broadcast(M message) {
      requireNonNull(message, "message");
      List<Holders.Holder> all = holders(name);
      if (all.isEmpty()) {
        refuse(new Envelope(message), Reason.NO_HOLDER, "it has no member");
      }
      all.forEach(
          member ->
              messaging
                  .instruments()
                  .forward(message, member.address(), protocol(), member.destination()));
    }

    @Override
    public List<Handle<M>> members() {
      return holders(name).stream().map(m -> handles.resolve(m.address(), protocol())).toList();
    }
  }
}
