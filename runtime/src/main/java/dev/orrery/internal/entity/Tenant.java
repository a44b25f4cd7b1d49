package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Spec;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Keeper;
import dev.orrery.internal.service.ServiceView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One id's place in its shard, through one instance after another. While there is none, messages
 * wait here and a worker starts one. What an instance leaves in its mailbox goes to the next, ahead
 * of what came later, so passivation loses and reorders nothing.
 *
 * <pre>
 * NEW -> STARTING -> RUNNING -> ENDING -> GONE
 *           ^                     |
 *           +---------------------+
 * </pre>
 *
 * Any thread may call, and the tenant's monitor guards its fields. User code runs outside it.
 */
final class Tenant<M> implements Keeper, Job {
  static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Entities");

  private enum State {
    NEW,
    STARTING,
    RUNNING,
    ENDING,
    GONE
  }

  /** What waits for the next instance. A running tenant has none, as there are millions. */
  private static final class Queue {
    final List<Envelope> reclaimed = new ArrayList<>(0);
    final List<Envelope> messages = new ArrayList<>(1);
    final List<Watch> watches = new ArrayList<>(0);
  }

  private record Watch(Consumer<Reason> watcher, LateRegistration registration) {}

  private final Shard<M> shard;
  private final String id;
  private State state = State.NEW;
  private @Nullable Cell<?> cell;
  private @Nullable Queue queue;
  private @Nullable Passivation passivation;

  /** Whether what the ending instance leaves goes to the next. */
  private boolean passesOn;

  Tenant(Shard<M> shard, String id) {
    this.shard = shard;
    this.id = id;
  }

  /** Sees to it that there will be an instance. Like the next two, false if this tenant is gone. */
  synchronized boolean wake() {
    if (state == State.NEW) {
      start();
    }
    return state != State.GONE;
  }

  synchronized boolean deliver(Envelope envelope) {
    if (cell != null) {
      if (passivation != null) {
        passivation.noteMessage();
      }
      cell.deliver(envelope);
    } else if (state != State.GONE) {
      queue().messages.add(envelope);
    }
    return wake();
  }

  synchronized boolean watch(Consumer<Reason> watcher, LateRegistration registration) {
    if (cell != null) {
      // It cannot fire under this lock: the instance has not passed ending().
      registration.set(cell.watch(watcher));
    } else if (state != State.GONE) {
      queue().watches.add(new Watch(watcher, registration));
    }
    return wake();
  }

  /** Stops the instance if the shard is being drained or was aborted. */
  synchronized void followShard() {
    if (cell != null && !shard.isOpen()) {
      if (shard.mayRun()) {
        cell.stopWhenDrained();
      } else {
        cell.stop();
      }
    }
  }

  /** Whether the instance is in a call whose target has no holder. */
  synchronized boolean isStalled() {
    return cell != null
        && new ServiceView(cell)
            .tasks().stream()
                .anyMatch(
                    task ->
                        task.waitingFor() instanceof Call<?> call && lacksHolder(call.target()));
  }

  private boolean lacksHolder(Target<?> target) {
    return target.address() instanceof Address.Name(String name)
        ? ground().names().holder(name) == null
        : target instanceof ShardTable.EntityHandle<?> entity && !entity.hasHolder();
  }

  private boolean mayStart() {
    return shard.mayRun() && !ground().services().isClosing();
  }

  private void start() {
    state = State.STARTING;
    ground().starting().incrementAndGet();
    ground().workers().schedule(this);
  }

  /** Starts an instance, on a worker. */
  @Override
  public void run(Turn turn) {
    try {
      if (mayStart()) {
        Spec<M> spec = requireNonNull(shard.kind.specs().apply(id), "The function gave no spec");
        ground().services().spawn(spec, this);
      } else {
        depart(shard::refuseAsGone);
      }
    } catch (Throwable failure) {
      LOG.error("{} could not be started on node {}", name(), shard.post().node(), failure);
      String detail = name() + " could not be started: " + failure;
      depart(envelope -> shard.refuse(envelope, Reason.FAILED, detail));
    } finally {
      ground().starting().decrementAndGet();
    }
  }

  /** Gives the instance all that waits, which thereby comes before whatever it sends itself. */
  @Override
  public synchronized void spawned(Cell<?> spawned) {
    Queue waiting = queue();
    queue = null;
    cell = spawned;
    state = State.RUNNING;
    waiting.watches.forEach(watch -> watch.registration().set(spawned.watch(watch.watcher())));
    waiting.reclaimed.forEach(spawned::deliver);
    waiting.messages.forEach(spawned::deliver);
    Duration idle = shard.kind.passivation();
    if (idle != null) {
      passivation = Passivation.of(spawned, idle);
    }
    followShard();
  }

  @Override
  public boolean mayRun() {
    return shard.mayRun();
  }

  @Override
  public synchronized void ending() {
    // Instances that cannot get as far as one message would pass the same ones on for ever.
    passesOn = requireNonNull(cell).taken() != 0 || (passivation != null && passivation.isDue());
    cell = null;
    state = State.ENDING;
    if (passivation != null) {
      passivation.cancel();
      passivation = null;
    }
  }

  @Override
  public synchronized boolean reclaim(Envelope left) {
    return state == State.ENDING
        && passesOn
        && mayStart()
        && queue().reclaimed.add(Letter.copy(left));
  }

  @Override
  public void ended() {
    synchronized (this) {
      if (queue != null && mayStart()) {
        start();
        return;
      }
      markGone();
    }
    depart(shard::refuseAsGone);
  }

  /** Ends this tenant, and refuses whatever still waits. */
  private void depart(Consumer<Envelope> refuse) {
    Queue waiting;
    synchronized (this) {
      waiting = queue();
      markGone();
    }
    waiting.reclaimed.forEach(refuse);
    waiting.messages.forEach(refuse);
    waiting.watches.forEach(watch -> watch.watcher().accept(Reason.STOPPED));
    shard.left();
  }

  private void markGone() {
    state = State.GONE;
    shard.forget(id, this);
  }

  private Queue queue() {
    if (queue == null) {
      queue = new Queue();
    }
    return queue;
  }

  private Ground ground() {
    return shard.kind.ground();
  }

  @Override
  public String name() {
    return shard.kind.isSingleton() ? shard.kind.name() : shard.kind.name() + "/" + id;
  }

  @Override
  public String label() {
    return name();
  }

  @Override
  public int progress() {
    return 0;
  }

  @Override
  public String doing() {
    return "its factory";
  }
}
