package dev.orrery.cluster.internal.node;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.settings.Tls;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.Optional;

/**
 * What joins a member to the others: Hazelcast and the event bus, or a simulation of both. Any
 * thread may call.
 */
public interface Fabric extends AutoCloseable {
  Machine machine();

  Links links();

  /** The cluster's arbiter, if it has one. It is closed with the fabric. */
  default Optional<Arbiter> arbiter() {
    return Optional.empty();
  }

  /** The certificates that the bus uses now, if any. */
  default Optional<Tls> tls() {
    return Optional.empty();
  }

  /** Starts the runtime, with the directory as its network. */
  LocalNode startNode(Config config, Directory directory);

  /** Begins to feed the links, which must have their listeners by now. */
  void drive();

  /** All members, the oldest first. */
  List<Profile> members();

  /** What went wrong when that member was last dialled. */
  Optional<String> trouble(Profile member);

  /** Blocks, but not for ever. */
  @Override
  void close();
}
