package dev.orrery.cluster.internal.simulation;

import dev.orrery.Registration;
import dev.orrery.cluster.Member;
import dev.orrery.cluster.MemberEvent;
import dev.orrery.cluster.internal.link.Links;
import dev.orrery.cluster.internal.node.ClusterNode;
import dev.orrery.cluster.testkit.TestMember;
import dev.orrery.durable.Journal;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.node.LocalNode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a member: a process whose main thread joins, sets the application up, waits for the
 * node to close and closes the journal, as under the launcher. A restart makes another.
 */
public final class SimMember implements TestMember {
  private final Simulation simulation;
  private final int index;
  private final NodeId id;
  private final MemberSettings.Own settings;
  private final SimMachine machine;
  private final SimFabric fabric;
  private final CompletableFuture<Void> started = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private @Nullable ClusterNode cluster;
  private @Nullable Journal journal;
  private boolean toLeave;
  private long crashedAtNanos = Long.MAX_VALUE;

  SimMember(Simulation simulation, int index, long run, MemberSettings.Own settings, double rate) {
    this.simulation = simulation;
    this.index = index;
    this.settings = settings;
    id = new NodeId(settings.name(), run);
    machine = new SimMachine(simulation, id.name(), rate);
    fabric =
        new SimFabric(simulation, machine, id, settings, node -> simulation.observe(this, node));
  }

  void start(Consumer<? super SimMember> setup) {
    machine.startPlatform("main", false, () -> main(setup));
  }

  private void main(Consumer<? super SimMember> setup) {
    try {
      cluster = ClusterNode.join(settings.config(), settings.cluster(), fabric);
      simulation.joined(this);
      setup.accept(this);
    } catch (RuntimeException e) {
      simulation.trace().step(this, "fails to start:", e);
      crash();
      started.completeExceptionally(e);
      return;
    }
    started.complete(null);
    try {
      node().awaitTermination();
    } catch (InterruptedException e) {
      throw new AssertionError("A simulated wait ignores interrupts", e);
    }
    if (journal != null) {
      journal.close();
    }
    simulation.trace().step(this, "has left", "");
    end();
  }

  /** Ends the process at once, with whatever it held in memory. */
  public void crash() {
    if (isAlive()) {
      crashedAtNanos = simulation.time().nowNanos();
      end();
    }
  }

  /** Begins to leave in good order. The stage completes when the process has ended. */
  @SuppressWarnings("FutureReturnValueIgnored") // A start that failed has ended the process.
  public CompletionStage<Void> leave() {
    toLeave = true;
    started.thenRun(() -> execute(() -> cluster().close()));
    return ended;
  }

  private void end() {
    machine.end();
    simulation.ended(this);
    ended.complete(null);
  }

  /** Runs a task as the application would: later, on a thread of its own, if the process runs. */
  public void execute(Runnable task) {
    machine.startVirtual("application", task);
  }

  public Simulation simulation() {
    return simulation;
  }

  /** Its place in the cluster and its address on the wires, which a restart keeps. */
  public int index() {
    return index;
  }

  public NodeId id() {
    return id;
  }

  public SimMachine machine() {
    return machine;
  }

  public SimFabric fabric() {
    return fabric;
  }

  public Links links() {
    return fabric.links();
  }

  public ClusterNode cluster() {
    if (cluster == null) {
      throw new IllegalStateException("Member " + id + " has not joined");
    }
    return cluster;
  }

  /** Completes when the application is set up, or fails with what kept it from that. */
  public CompletableFuture<Void> started() {
    return started;
  }

  /** Whether the process exists, frozen or not. */
  public boolean isAlive() {
    return !machine.hasEnded();
  }

  /** Whether it is alive, set up, and not leaving. */
  public boolean isUp() {
    return isAlive() && started.isDone() && !isToLeave();
  }

  /** When it was killed, or {@link Long#MAX_VALUE} if it lives or has left in good order. */
  public long crashedAtNanos() {
    return crashedAtNanos;
  }

  public boolean hasCrashed() {
    return crashedAtNanos != Long.MAX_VALUE;
  }

  String howItEnded() {
    return "member " + id + (hasCrashed() ? " has crashed" : " has left");
  }

  public boolean hasJoined() {
    return cluster != null;
  }

  boolean isToLeave() {
    return toLeave || links().isLeaving();
  }

  MemberSettings.Own settings() {
    return settings;
  }

  @Override
  public Journal journal() {
    if (journal == null) {
      journal = simulation.database().open(settings.config(), machine);
    }
    return journal;
  }

  @Override
  public LocalNode node() {
    return cluster().node();
  }

  @Override
  public Member self() {
    return cluster().self();
  }

  @Override
  public List<Member> members() {
    return cluster().members();
  }

  @Override
  public Registration onMemberEvent(Consumer<? super MemberEvent> listener) {
    return cluster().onMemberEvent(listener);
  }

  @Override
  public Optional<String> whyNotReady() {
    return whyNotAlive().or(() -> cluster().whyNotReady());
  }

  @Override
  public Optional<String> whyNotAlive() {
    return isAlive() ? cluster().whyNotAlive() : Optional.of("the process has ended");
  }

  @Override
  public CompletionStage<Void> drain() {
    return cluster().drain();
  }

  @Override
  public void close() {
    if (!isAlive() || simulation.scheduler().isClosed()) {
      return;
    }
    if (simulation.scheduler().isInTask()) {
      cluster().close();
    } else {
      simulation.await(leave());
    }
  }

  @Override
  public String toString() {
    return id.name();
  }
}
