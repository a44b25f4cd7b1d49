package dev.orrery.cluster.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.DeadLetter;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.ServiceContext;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.simulation.Scenario;
import dev.orrery.cluster.internal.simulation.SimMember;
import dev.orrery.cluster.internal.simulation.Simulation;
import dev.orrery.internal.entity.Placer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Every simulated node hosts a singleton and a type of entity, and sends them numbered messages.
 * From outside all nodes, this watches each lease and each message that is handled.
 */
final class Tenancy implements Scenario {
  static final Key<Numbered> CARTS = Key.of("carts", Numbered.class);
  static final Key<Numbered> AUDITOR = Key.of("auditor", Numbered.class);
  static final int SHARDS = 8;
  private static final int IDS = 24;

  record Numbered(long sender, String to, long number) {}

  final List<DeadLetter> deadLetters = new ArrayList<>();
  final Set<Numbered> unhandled = new HashSet<>();

  /** Lets a test give some node another {@link Hosting}. */
  Function<SimMember, Hosting> hostings = node -> Hosting.anywhere().shards(SHARDS);

  boolean sending = true;
  LeaseWatch watch;

  private final List<String> broken = new ArrayList<>();
  private final Map<String, Object> latestInstance = new HashMap<>();
  private final Map<String, Long> latestNumber = new HashMap<>();
  private long sent;
  private long healedAt;

  @Override
  public void started(SimMember sim) {
    if (watch == null) {
      watch = new LeaseWatch(sim.simulation());
    }
    Placer placer = sim.cluster().placer();
    sim.node()
        .host()
        .placeWith((hosted, hosting) -> placer.offer(watch.watching(sim, hosted), hosting));
    Node node = sim.node();
    node.onDeadLetter(deadLetters::add);
    Hosting hosting = hostings.apply(sim).passivation(Duration.ofMillis(400));
    node.host().entities(CARTS, this::spec, hosting);
    node.host().singleton(AUDITOR, spec(AUDITOR.name()), hosting);
  }

  @Override
  public void step(SimMember sim) {
    // An application stops sending before it closes its node.
    if (sending && !sim.links().isLeaving()) {
      int id = sim.simulation().time().random().nextInt(IDS + 3);
      send(sim, id < IDS ? "cart " + id : AUDITOR.name());
    }
  }

  /** Each node sends to every id, and all of that must be handled. */
  @Override
  public void healed(Simulation simulation) {
    healedAt = sent;
    for (SimMember sim : simulation.living()) {
      send(sim, AUDITOR.name());
      for (int id = 0; id < IDS; id++) {
        send(sim, "cart " + id);
      }
    }
  }

  @Override
  public void check(Simulation simulation) {
    assertSafe();
    assertThat(holders()).as("units with a holder").hasSize(SHARDS + 1);
    assertThat(unhandled).as("sent after the faults").noneMatch(m -> m.number() > healedAt);
  }

  void assertSafe() {
    assertThat(broken).isEmpty();
  }

  /** The living node that has a valid lease on each unit. */
  Map<String, SimMember> holders() {
    return watch.holders();
  }

  long sent() {
    return sent;
  }

  private void send(SimMember sim, String to) {
    Node node = sim.node();
    Handle<Numbered> handle =
        to.equals(AUDITOR.name()) ? node.lookup(AUDITOR) : node.entities(CARTS).get(to);
    Numbered message = new Numbered(sim.id().incarnation(), to, ++sent);
    unhandled.add(message);
    handle.tell(message);
  }

  private Spec<Numbered> spec(String id) {
    return Spec.of(Numbered.class, () -> new Recorder(id));
  }

  private void require(boolean promise, Object what, String breach) {
    if (!promise) {
      broken.add(breach + ": " + what);
    }
  }

  private final class Recorder implements Service<Numbered> {
    private final String id;
    private boolean handledAny;

    Recorder(String id) {
      this.id = id;
    }

    @Override
    public void receive(ServiceContext<Numbered> context, Numbered message) {
      Object previous = latestInstance.put(id, this);
      require(previous == this || !handledAny, message, "an instance ran after its successor");
      handledAny = true;
      require(message.to().equals(id), message, "handled by " + id);
      require(unhandled.remove(message), message, "handled twice");
      Long before = latestNumber.put(message.sender() + " to " + id, message.number());
      require(before == null || before < message.number(), message, "out of order");
    }
  }
}
