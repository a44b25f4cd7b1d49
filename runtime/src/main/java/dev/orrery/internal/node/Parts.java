package dev.orrery.internal.node;

import com.typesafe.config.Config;
import dev.orrery.Dispatcher;
import dev.orrery.Handle;
import dev.orrery.Node;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.entity.NodeHost;
import dev.orrery.internal.entity.Starter;
import dev.orrery.internal.group.Groups;
import dev.orrery.internal.group.Topics;
import dev.orrery.internal.message.Handles;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.remote.Remoting;
import dev.orrery.internal.service.Spawner;

/** A node's parts, wired together. The cluster and the test kit reach them through here. */
public final class Parts implements Handles {
  public final Post post;
  public final Turns turns;
  public final Registry registry;
  public final Remoting remoting;
  public final Listings listings;
  public final Names names;
  public final Spawner spawner;
  final Topics topics;
  final Groups groups;
  public final NodeHost placing;

  Parts(Node node, Config config, Engine engine, Network network) {
    post = engine.post;
    turns = engine.turns;
    registry = new Registry(!engine.isSimulated());
    remoting = new Remoting(config, post, registry, network, this);
    listings = new Listings(network, remoting::holderOf, remoting::replaced);
    names = new Names(post, listings);
    spawner = new Spawner(node, post, registry, names, engine.runners, turns, engine.backlogged);
    topics = new Topics(post, listings, spawner);
    groups = new Groups(post, listings, this);
    listings.keep(Listing.Kind.NAME, names);
    listings.keep(Listing.Kind.TOPIC, topics);
    listings.keep(Listing.Kind.GROUP, groups);
    placing =
        new NodeHost(
            post,
            registry,
            listings,
            names,
            new Starter(spawner, engine.runners.acquire(Dispatcher.workers())));
  }

  @Override
  public <M> Handle<M> resolve(Address address, Class<M> protocol) {
    return switch (address) {
      case Address.Fixed fixed -> typed(remoting.target(fixed, protocol), protocol);
      case Address.Name(String name) -> names.lookup(name, protocol);
      case Address.Entity(String type, String id) -> placing.handles(type, protocol).get(id);
      case Address.AnyMember(String group) -> groups.group(group, protocol);
      case Address.KeyedMember(String group, String key) ->
          groups.group(group, protocol).byKey(key);
    };
  }

  @SuppressWarnings(
      "unchecked") // Checked here; Object stands for a Handle<?>, which sends nothing.
  private static <M> Handle<M> typed(Target<?> target, Class<M> protocol) {
    if (protocol != Object.class && !target.protocol().isAssignableFrom(protocol)) {
      throw new IllegalArgumentException(
          "%s speaks %s, not %s"
              .formatted(target, target.protocol().getName(), protocol.getName()));
    }
    return (Handle<M>) target;
  }
}
