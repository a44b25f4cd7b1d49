package dev.orrery.internal.entity;

import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Routing;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who holds each shard of each type, and the handles that go by it. For any thread. */
public final class ShardTable implements Listings.Table {
  private static final int MAX_ID_LENGTH = 1024;

  private final Map<String, TypeRoutes> types = new ConcurrentHashMap<>();
  private final Messaging messaging;
  private final Routing routing;
  private final Listings listings;
  private final Supplier<List<String>> problems;

  /** The problems are those of {@link Placer#problems}, for the error of a call that times out. */
  public ShardTable(
      Messaging messaging, Routing routing, Listings listings, Supplier<List<String>> problems) {
    this.messaging = messaging;
    this.routing = routing;
    this.listings = listings;
    this.problems = problems;
  }

  public <M> Entities<M> entities(String type, Class<M> protocol) {
    TypeRoutes routes = routesOf(type);
    return id -> {
      if (id.isEmpty() || id.length() > MAX_ID_LENGTH) {
        throw new IllegalArgumentException(
            "An entity's id needs 1 to " + MAX_ID_LENGTH + " characters, not " + id.length());
      }
      return new EntityHandle<>(routes, new Address.Entity(type, id), protocol);
    };
  }

  /** The shard that an entity's messages go to now, here or on another node, if one is known. */
  public static @Nullable Target<?> holderOf(Handle<?> entity) {
    ShardTable.EntityHandle<?> handle = (ShardTable.EntityHandle<?>) entity;
    return handle.routes.holder(handle.id) instanceof Target<?> shard ? shard : null;
  }

  public static boolean isLocal(Target<?> holder) {
    return holder instanceof Shard;
  }

  @Override
  public void add(Listing listing) {
    routesOf(listing.name()).add(listing);
  }

  @Override
  public void remove(Listing listing) {
    routesOf(listing.name()).remove(listing);
  }

  private TypeRoutes routesOf(String type) {
    TypeRoutes known = types.get(type);
    return known != null
        ? known
        : types.computeIfAbsent(
            type,
            first ->
                new TypeRoutes(
                    routing,
                    listings,
                    (id, protocol) -> Target.of(entities(type, protocol).get(id))));
  }

  final class EntityHandle<M> extends AddressedTarget<M> {
    private final TypeRoutes routes;
    private final String id;

    EntityHandle(TypeRoutes routes, Address.Entity address, Class<M> protocol) {
      super(messaging, address, protocol);
      this.routes = routes;
      this.id = address.id();
    }

    @Override
    public void deliver(Envelope envelope) {
      routes.deliver(id, Letter.of(envelope).keyed(id), this);
    }

    @Override
    public Registration watch(Consumer<Reason> watcher) {
      return routes.watch(new KeyedWatcher(id, watcher));
    }

    boolean hasHolder() {
      return routes.hasHolder(id);
    }

    @Override
    public String timeoutHint() {
      if (hasHolder()) {
        return "";
      }
      List<String> known = problems.get();
      return "; node %s knows no holder of its shard%s"
          .formatted(
              messaging.node(),
              known.isEmpty()
                  ? " (a node hosts a type by calling Host.entities)"
                  : ": " + String.join("; ", known));
    }
  }
}
