package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.Dispatcher;
import dev.orrery.Node;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.internal.dispatch.Runners;
import dev.orrery.internal.dispatch.Turns;
import dev.orrery.internal.mailbox.Mailbox;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts the services of one node, and holds what they share. For any thread. */
public final class Services {
  final Node node;
  final Post post;
  final Registry registry;
  final Names names;
  final Runners runners;
  final Turns turns;

  /**
   * Writers look at the backlog once in this many messages, less one: a power of two, as a mask.
   */
  final int backlogMask;

  private final Home onWorkers;
  private final Set<Resident<?>> backlogged = ConcurrentHashMap.newKeySet();
  private final AtomicInteger applicationRoots = new AtomicInteger();
  private volatile boolean closing;

  public Services(
      Node node, Post post, Registry registry, Names names, Runners runners, Turns turns) {
    this.node = node;
    this.post = post;
    this.registry = registry;
    this.names = names;
    this.runners = runners;
    this.turns = turns;
    backlogMask = Integer.highestOneBit(Math.max(1, post.settings().reportedBacklog() / 2)) - 1;
    onWorkers = newHome(Dispatcher.workers(), Mailbox.UNBOUNDED, null);
  }

  /**
   * Starts a service with no parent. It runs the spec's factory, which is user code.
   *
   * @param keeper null for one of the application's own
   */
  public <M> Cell<M> spawn(Spec<M> spec, @Nullable Keeper keeper) {
    return spawn(spec, null, keeper);
  }

  /** From now on only children can be spawned. */
  public void beginClosing() {
    closing = true;
  }

  public boolean isClosing() {
    return closing;
  }

  /** Mailboxes that a writer found filling up. The monitor looks closer, and removes them. */
  public Set<Resident<?>> backlogged() {
    return backlogged;
  }

  <M> Cell<M> spawn(Spec<M> spec, @Nullable Cell<?> parent, @Nullable Keeper keeper) {
    Service<M> service = instantiate(spec);
    Home home = homeOf(spec, service, keeper);
    Registry.Slot slot = registry.reserve();
    Cell<M> cell = new Cell<>(home, spec, service, slot, parent);
    // Listed before the check: either the closing node finds this service, or this sees it closing.
    slot.put(cell);
    try {
      if (parent == null && closing) {
        throw new IllegalStateException("Node " + post.node() + " is closed");
      }
      if (spec.key().isPresent()) {
        names.claim(spec.key().get().name(), cell.address());
      }
    } catch (IllegalStateException e) {
      slot.remove();
      home.runner().release();
      throw e;
    }
    if (parent != null) {
      Family.adopt(parent, cell);
    } else if (keepsNodeOpen(cell)) {
      applicationRoots.incrementAndGet();
    }
    if (keeper != null) {
      keeper.spawned(cell);
    }
    home.runner().schedule(cell);
    return cell;
  }

  static <M> Service<M> instantiate(Spec<M> spec) {
    return requireNonNull(spec.factory().get(), "A service's factory returned null");
  }

  void rootEnded(Cell<?> cell) {
    if (keepsNodeOpen(cell) && applicationRoots.decrementAndGet() == 0) {
      node.close();
    }
  }

  private boolean keepsNodeOpen(Cell<?> root) {
    return post.settings().endWithLastService() && root.home.keeper() == null;
  }

  private <M> Home homeOf(Spec<M> spec, Service<M> service, @Nullable Keeper keeper) {
    Dispatcher dispatcher = spec.dispatcher().orElseGet(service::dispatcher);
    int capacity = spec.capacity().orElse(Mailbox.UNBOUNDED);
    boolean ordinary =
        dispatcher == Dispatcher.workers() && capacity == Mailbox.UNBOUNDED && keeper == null;
    return ordinary ? onWorkers : newHome(dispatcher, capacity, keeper);
  }

  private Home newHome(Dispatcher dispatcher, int capacity, @Nullable Keeper keeper) {
    return new Home(this, post, dispatcher, runners.acquire(dispatcher), capacity, keeper);
  }
}
