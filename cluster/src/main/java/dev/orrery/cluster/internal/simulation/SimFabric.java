package dev.orrery.cluster.internal.simulation;

import com.typesafe.config.Config;
import dev.orrery.cluster.internal.arbiter.Arbiter;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.link.Transport;
import dev.orrery.cluster.internal.membership.Profile;
import dev.orrery.cluster.internal.node.Fabric;
import dev.orrery.cluster.internal.settings.ClusterSettings;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.node.LocalNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What stands in for Hazelcast and the event bus in one process. */
public final class SimFabric implements Fabric, Transport {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);
  private static final long ADMISSION_NANOS = 20_000_000;

  private final Simulation simulation;
  private final SimMachine machine;
  private final Wires wires;
  private final int address;
  private final LinkThread thread;
  private final Links links;
  private final Gossip gossip;
  private final Optional<Arbiter> arbiter;
  private final ListingTap listings = new ListingTap();
  private final Consumer<LocalNode> started;
  private final Runnable tick = this::tick;
  private List<Profile> members = List.of();
  private List<Profile> toldToLinks = List.of();
  private boolean driven;
  private boolean closed;

  /** Tells {@code started} of the runtime before anything can reach that. */
  SimFabric(
      Simulation simulation,
      SimMachine machine,
      NodeId id,
      MemberSettings.Own own,
      Consumer<LocalNode> started) {
    ClusterSettings settings = own.cluster();
    this.simulation = simulation;
    this.machine = machine;
    this.started = started;
    wires = simulation.wires();
    Profile self =
        new Profile(id, settings.advertised(), settings.advertisedBus(), settings.roles());
    address = MemberSettings.indexOf(self);
    arbiter =
        own.hasArbiter() ? Optional.of(simulation.arbiter().clientAt(address)) : Optional.empty();
    thread = new LinkThread(machine, simulation.scheduler(), simulation.time());
    links = new Links(self, settings.link(), machine::nanoTime, thread, this);
    gossip = new Gossip(this, simulation.time(), wires, settings.link().failureTimeout());
    wires.listen(address, this);
  }

  @Override
  public SimMachine machine() {
    return machine;
  }

  @Override
  public Links links() {
    return links;
  }

  @Override
  public Optional<Arbiter> arbiter() {
    return arbiter;
  }

  @Override
  public LocalNode startNode(Config config, Directory directory) {
    LocalNode node =
        LocalNode.clustered(config, links.self().id(), machine, null, listings.around(directory));
    directory.attach(listings.around(node.inbound()));
    started.accept(node);
    return node;
  }

  @Override
  public void drive() {
    driven = true;
    heartbeat();
    machine.schedule(tick, 0);
    for (SimFabric other : simulation.fabrics()) {
      if (other != this && other.driven) {
        other.machine.schedule(other::refresh, machine.random().nextLong(ADMISSION_NANOS));
      }
    }
  }

  @Override
  public List<Profile> members() {
    return members;
  }

  boolean isRunning() {
    return !closed && !machine.hasEnded();
  }

  @Override
  public Optional<String> trouble(Profile member) {
    return isRefusedBy(member) ? Optional.of("Connection refused") : Optional.empty();
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public void send(Profile to, byte[] frame) {
    if (isRunning()) {
      wires.send(address, MemberSettings.indexOf(to), frame);
    }
  }

  @Override
  public boolean isRefusedBy(Profile member) {
    return wires.isRefused(address, MemberSettings.indexOf(member));
  }

  /** Stops only the link's thread: services, timers and membership go on. */
  public void stallLinks(Duration length) {
    thread.stall(length);
  }

  /** Drops every member from this one's view until its next heartbeat, as a false alarm does. */
  public void forgetMembers() {
    members = List.of(links.self());
  }

  public ListingTap listings() {
    return listings;
  }

  int address() {
    return address;
  }

  void receive(byte[] frame) {
    if (driven && isRunning()) {
      thread.execute(
          () -> {
            updateLinks();
            links.receive(frame);
          });
    }
  }

  private void heartbeat() {
    refresh();
    long period = HEARTBEAT.toNanos();
    machine.schedule(this::heartbeat, period / 2 + machine.random().nextLong(period));
  }

  private void refresh() {
    List<Profile> view = gossip.refresh(simulation.fabrics());
    members = view.equals(members) ? members : view;
  }

  /** No task of the link's thread blocks, so this is as good as one of them. */
  private void tick() {
    if (!closed) {
      if (!thread.isStalled()) {
        updateLinks();
        links.tick();
      }
      machine.schedule(tick, simulation.tickNanos());
    }
  }

  @SuppressWarnings("ReferenceEquality") // The list is replaced when it changes.
  private void updateLinks() {
    if (toldToLinks != members) {
      toldToLinks = members;
      links.members(members);
    }
  }
}
