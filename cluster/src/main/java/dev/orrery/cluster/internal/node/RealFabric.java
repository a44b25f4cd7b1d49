package dev.orrery.cluster.internal.node;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.arbiter.Contacts;
import dev.orrery.cluster.internal.bus.Bus;
import dev.orrery.cluster.internal.bus.ReservedPort;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.node.LocalNode;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A Hazelcast member, the clustered Vert.x on it, and the arbiter.
 *
 * @param given the application's Vert.x, for services to use in place of the bus's
 */
record RealFabric(Membership membership, Bus bus, Optional<Vertx> given, Optional<Arbiter> arbiter)
    implements Fabric {
  /** Opens both ports and joins whoever answers. Blocks; a failure leaves nothing behind. */
  static RealFabric open(
      Config config,
      ClusterSettings settings,
      VertxOptions options,
      Optional<Vertx> given,
      Optional<Arbiter> arbiter) {
    Undo undo = new Undo();
    arbiter.ifPresent(opened -> undo.push(opened::close));
    try (ReservedPort busPort = new ReservedPort(settings.bindBus(), "orrery.cluster.bus-port")) {
      // Hazelcast would find this out too, but with a page of log.
      new ReservedPort(settings.bind(), "orrery.cluster.port").close();
      Optional<Contacts> contacts = arbiter.map(it -> new Contacts(it, settings.joinTimeout()));
      contacts.ifPresent(Contacts::awaitReadable);
      Endpoint advertisedBus = settings.advertisedBus().orPort(busPort.address().getPort());
      Membership membership = Membership.join(newId(config), advertisedBus, settings, contacts);
      undo.push(membership::close);
      // Joining has listed this node, unless that failed, which Hazelcast does not pass on.
      contacts.ifPresent(it -> it.awaitListed(membership.self().address()));
      return new RealFabric(
          membership, Bus.start(membership, busPort, settings, options), given, arbiter);
    } catch (Throwable e) {
      undo.run(e);
      throw e;
    }
  }

  private static NodeId newId(Config config) {
    long incarnation = new SecureRandom().nextLong();
    String name = config.getString("orrery.node.name");
    return new NodeId(
        name.isEmpty() ? "node-" + HexFormat.of().toHexDigits(incarnation, 6) : name, incarnation);
  }

  @Override
  public Machine machine() {
    return Machine.real();
  }

  @Override
  public Links links() {
    return bus.links();
  }

  @Override
  public Optional<Tls> tls() {
    return bus.tls();
  }

  @Override
  public LocalNode startNode(Config config, Directory directory) {
    LocalNode node =
        LocalNode.clustered(
            config, membership.self().id(), machine(), given.orElse(bus.vertx()), directory);
    directory.attach(node.inbound());
    bus.watch(node.health());
    return node;
  }

  @Override
  public void drive() {
    bus.drive();
  }

  @Override
  public List<Profile> members() {
    return membership.members();
  }

  @Override
  public Optional<String> trouble(Profile member) {
    return bus.trouble(member);
  }

  @Override
  public void close() {
    try {
      if (bus.links().failure() != null) {
        // Vert.x would wait for Hazelcast's maps, whose threads may have died too.
        membership.terminate();
      }
      bus.close();
    } finally {
      membership.close();
      arbiter.ifPresent(Arbiter::close);
    }
  }
}
