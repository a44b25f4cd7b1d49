package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.Dispatcher;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.mailbox.Mailbox;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.settings.NodeSettings;
import dev.orrery.internal.timer.Timers;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts the services of one node, and gives each of their parts what it needs. For any thread. */
public final class Spawner {
  private final Messaging messaging;
  private final NodeSettings settings;
  private final Clock clock;
  private final Timers timers;
  private final Callbacks callbacks;
  private final UserCode userCode;
  private final LogLimit logLimit;
  private final Waits waits;
  private final Registry registry;
  private final Names names;
  private final Runners runners;
  private final Turns turns;
  private final Set<Resident<?>> backlogged;

  /**
   * Writers look at the backlog once in this many messages, less one: a power of two, as a mask.
   */
  private final int backlogMask;

  private final Setup ordinary;
  private final Semaphore outageBuffer;
  private final AtomicInteger applicationRoots = new AtomicInteger();
  private volatile boolean closing;

  /** Mailboxes that a writer finds filling up go into {@code backlogged}, for the monitor. */
  public Spawner(
      Messaging messaging,
      NodeSettings settings,
      Clock clock,
      Timers timers,
      Callbacks callbacks,
      UserCode userCode,
      LogLimit logLimit,
      Registry registry,
      Names names,
      Runners runners,
      Turns turns,
      Set<Resident<?>> backlogged) {
    this.messaging = messaging;
    this.settings = settings;
    this.clock = clock;
    this.timers = timers;
    this.callbacks = callbacks;
    this.userCode = userCode;
    this.logLimit = logLimit;
    waits = new Waits(timers, callbacks);
    this.registry = registry;
    this.names = names;
    this.runners = runners;
    this.turns = turns;
    this.backlogged = backlogged;
    backlogMask = Integer.highestOneBit(Math.max(1, settings.reportedBacklog() / 2)) - 1;
    outageBuffer = new Semaphore(settings.outageBuffer());
    ordinary = newSetup(Dispatcher.workers(), Mailbox.UNBOUNDED, Keeper.NONE, null);
  }

  /** Starts a service with no parent. It runs the spec's factory, which is user code. */
  public <M> Cell<M> spawn(Spec<M> spec, Keeper keeper) {
    return spawn(spec, null, keeper);
  }

  /** From now on only children can be spawned. */
  public void beginClosing() {
    closing = true;
  }

  public boolean isClosing() {
    return closing;
  }

  <M> Cell<M> spawn(Spec<M> spec, @Nullable Cell<?> parent, Keeper given) {
    Service<M> service = instantiate(spec);
    Keeper keeper = given == Keeper.NONE && service instanceof Keeper own ? own : given;
    Setup setup = setupOf(spec, service, keeper, parent);
    Registry.Slot slot = registry.reserve();
    Cell<M> cell = new Cell<>(setup, spec, service, slot, parent);
    // Listed before the check: either the closing node finds this service, or this sees it closing.
    slot.put(cell);
    try {
      if (parent == null && closing) {
        throw new IllegalStateException("Node " + messaging.node() + " is closed");
      }
      if (spec.key().isPresent()) {
        names.claim(spec.key().get().name(), cell.address());
      }
    } catch (IllegalStateException e) {
      slot.remove();
      setup.runner().release();
      throw e;
    }
    cell.joinParent();
    if (keepsNodeOpen(cell)) {
      applicationRoots.incrementAndGet();
    }
    keeper.spawned(cell);
    setup.runner().schedule(cell);
    return cell;
  }

  static <M> Service<M> instantiate(Spec<M> spec) {
    return requireNonNull(spec.factory().get(), "A service's factory returned null");
  }

  Tasks newTasks(Cell<?> cell) {
    return new Tasks(cell, turns, runners, settings.maxTasks());
  }

  Extras newExtras(Cell<?> cell) {
    return new Extras(
        new ServiceTimers(cell, timers),
        new Watches(cell),
        new Pipes(cell, callbacks),
        new ReadStreams(cell, callbacks::run),
        new Stash(cell, settings.stashCapacity()),
        new Held(cell, outageBuffer),
        new Adapters(cell, registry),
        new Supervisor(cell, timers, logLimit),
        new ExpiredCalls(timers));
  }

  <T> WrittenStream<T> newStream(Cell<?> cell) {
    return new WrittenStream<>(cell, timers, settings.streams().subscribeTimeout());
  }

  public Node node() {
    return messaging.owner();
  }

  Waits waits() {
    return waits;
  }

  LogLimit logLimit() {
    return logLimit;
  }

  Clock clock() {
    return clock;
  }

  int sendThreshold() {
    return settings.sendThreshold();
  }

  /** A writer has queued the envelope of that number. */
  void noteBacklog(Cell<?> cell, int number) {
    if ((number & backlogMask) == 0 && cell.backlog() > backlogMask) {
      try {
        backlogged.add(cell);
      } catch (OutOfMemoryError e) {
        // The message is queued, so its writer must not be told otherwise.
      }
    }
  }

  List<Turn> turnsOf(Cell<?> cell) {
    return turns.live().stream().filter(turn -> turn.job() == cell).toList();
  }

  void releaseName(Cell<?> cell) {
    if (cell.spec.key().isPresent()) {
      names.release(cell.spec.key().get().name(), cell.address());
    }
  }

  void ended(Cell<?> cell) {
    if (keepsNodeOpen(cell) && applicationRoots.decrementAndGet() == 0) {
      messaging.owner().close();
    }
  }

  private boolean keepsNodeOpen(Cell<?> cell) {
    return settings.endWithLastService()
        && cell.parent() == null
        && cell.setup.keeper() == Keeper.NONE;
  }

  private <M> Setup setupOf(
      Spec<M> spec, Service<M> service, Keeper keeper, @Nullable Cell<?> parent) {
    Dispatcher dispatcher = spec.dispatcher().orElseGet(service::dispatcher);
    int capacity = spec.capacity().orElse(Mailbox.UNBOUNDED);
    LeaseGuard lease = parent == null ? keeper.lease() : parent.setup.lease();
    return dispatcher == Dispatcher.workers()
            && capacity == Mailbox.UNBOUNDED
            && keeper == Keeper.NONE
            && lease == null
        ? ordinary
        : newSetup(dispatcher, capacity, keeper, lease);
  }

  private Setup newSetup(
      Dispatcher dispatcher, int capacity, Keeper keeper, @Nullable LeaseGuard lease) {
    Runner runner = runners.acquire(dispatcher);
    return new Setup(this, messaging, userCode, dispatcher, runner, capacity, keeper, lease);
  }
}
