package dev.orrery.cluster.internal.simulation;

import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Lease;
import dev.orrery.internal.service.LeaseGuard;
import dev.orrery.internal.service.ServiceView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Under which leases each entity and singleton has handled messages. It and its children must have
 * a valid one, the only valid one, and never run again once a successor has.
 */
final class Tenures {
  private record Tenure(SimMember member, LeaseGuard lease) {}

  private final Map<String, List<Tenure>> byName = new HashMap<>();
  private final Consumer<String> broken;

  Tenures(Consumer<String> broken) {
    this.broken = broken;
  }

  void handling(SimMember member, Cell<?> service) {
    Cell<?> root = service;
    for (Cell<?> parent; (parent = new ServiceView(root).parent()) != null; ) {
      root = parent;
    }
    LeaseGuard lease = new ServiceView(root).lease();
    String name = root.name();
    if (lease == null || name == null) {
      return;
    }
    Tenure tenure = new Tenure(member, lease);
    List<Tenure> tenures = byName.computeIfAbsent(name, first -> new ArrayList<>(List.of(tenure)));
    Tenure latest = tenures.getLast();
    if (lease.state() != Lease.State.VALID) {
      broken.accept(service.label() + " handles a message without a valid lease");
    } else if (latest.equals(tenure)) {
      return;
    } else if (tenures.contains(tenure)) {
      broken.accept(service.label() + " runs after its successor on " + latest.member);
    } else if (latest.lease.state() == Lease.State.VALID) {
      broken.accept(
          "%s and %s are two holders of a lease on %s".formatted(latest.member, member, name));
    }
    tenures.add(tenure);
  }
}
