package dev.orrery.cluster.internal.membership;

import dev.orrery.cluster.internal.settings.Endpoint;
import dev.orrery.internal.address.NodeId;
import java.util.Set;

/**
 * What a member says of itself. It does not change while the process lives.
 *
 * @param address its member port, as a list of seeds would name it
 * @param bus where its event bus listens
 */
public record Profile(NodeId id, Endpoint address, Endpoint bus, Set<String> roles) {
  public Profile {
    roles = Set.copyOf(roles);
  }

  public String name() {
    return id.name();
  }

  @Override
  public String toString() {
    return name() + " (" + address + ")";
  }
}
