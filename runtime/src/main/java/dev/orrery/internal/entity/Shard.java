package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Gone;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Watchers;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Lease;
import dev.orrery.internal.service.LeaseGuard;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a shard or a singleton on this node: the holder that the directory lists. It has no
 * mailbox. The sender's thread, or the link's, takes each message straight to its {@link Tenant}.
 */
final class Shard<M> extends AddressedTarget<M> implements Running {
  /** How long a singleton that has stopped itself stays down, unless a message comes for it. */
  private static final long REVIVAL_NANOS = 1_000_000_000;

  /** How long a drain waits for an instance's stash, pipes, forks and children. */
  private static final long GRACE_NANOS = 250_000_000;

  /** Bounds a look on the link's thread. Stalled tenants are among the last that are left. */
  private static final int STALL_SAMPLE = 256;

  private static final String SINGLETON_ID = "";

  private enum State {
    OPEN,
    DRAINING,
    DRAINING_PAST_GRACE,
    ABORTED
  }

  final HostedType<M> type;
  final Starter starter;
  final LeaseGuard lease;
  final Timers timers;
  private final Callbacks callbacks;
  private final Shards shards;
  private final Registry.Slot slot;
  private final Listing listing;
  private final Runnable stopped;
  private final ConcurrentHashMap<String, Tenant<M>> tenants = new ConcurrentHashMap<>();
  private final AtomicBoolean listed = new AtomicBoolean();

  /** The tenants, and one more while the shard is open. At zero it has stopped for good. */
  private final AtomicInteger uses = new AtomicInteger(1);

  private final AtomicReference<State> state = new AtomicReference<>(State.OPEN);

  Shard(
      Messaging messaging,
      Timers timers,
      Callbacks callbacks,
      Shards shards,
      Starter starter,
      HostedType<M> type,
      int index,
      Registry.Slot slot,
      Lease lease,
      Runnable stopped) {
    super(messaging, new Address.Fixed(messaging.node(), slot.id()), type.key.protocol());
    this.timers = timers;
    this.callbacks = callbacks;
    this.shards = shards;
    this.starter = starter;
    this.type = type;
    this.slot = slot;
    this.lease = new LeaseGuard(lease);
    this.stopped = stopped;
    Listing.Kind listedAs = type.isSingleton() ? Listing.Kind.NAME : Listing.Kind.SHARD;
    listing =
        new Listing(
            listedAs, type.name(), (Address.Fixed) address(), index, type.shards(), lease.ballot());
  }

  void announce() {
    listed.set(true);
    if (type.isSingleton()) {
      wakeSingleton();
    }
    shards.announce(listing);
  }

  @Override
  public void deliver(Envelope envelope) {
    String id = idFrom(envelope instanceof Letter letter ? letter.key() : null);
    if (id == null) {
      refuse(envelope, Reason.UNDECODABLE, "it names none of " + type);
    } else if (Letter.sender(envelope) == null
        && type.population.isCrowded(Letter.asker(envelope) != null)
        && !tenants.containsKey(id)) {
      String detail =
          "too many of %s wait for a place; see Hosting.maxActive and orrery.node.names.buffer,"
              + " or use send";
      refuseFor(id, envelope, Reason.BUFFER_FULL, detail.formatted(type));
    } else if (!visit(id, tenant -> tenant.deliver(envelope))) {
      refuseAsGone(id, envelope);
    }
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    String id = idFrom(watcher instanceof KeyedWatcher keyed ? keyed.key() : null);
    LateRegistration registration = new LateRegistration();
    return id != null && visit(id, tenant -> tenant.watch(watcher, registration))
        ? registration
        : Watchers.alreadyStopped(watcher);
  }

  private @Nullable String idFrom(@Nullable String key) {
    return type.isSingleton() ? SINGLETON_ID : key;
  }

  /** Shows the id's tenant to a visitor, again if that one had just gone. False once not open. */
  private boolean visit(String id, Predicate<Tenant<M>> visitor) {
    while (isOpen() && !starter.isClosing()) {
      Tenant<M> tenant = tenants.get(id);
      if (tenant == null) {
        tenant = tenants.computeIfAbsent(id, this::admit);
      }
      if (tenant != null && visitor.test(tenant)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Tenant<M> admit(String id) {
    return retain() ? new Tenant<>(this, id) : null;
  }

  private boolean retain() {
    return uses.updateAndGet(n -> n == 0 ? 0 : n + 1) > 0;
  }

  /** Takes a tenant out of the table. It calls this under its lock, and then {@link #left}. */
  void forget(String id, Tenant<M> tenant) {
    tenants.remove(id, tenant);
  }

  void left() {
    if (type.isSingleton() && isOpen()) {
      after(REVIVAL_NANOS, this::wakeSingleton);
    }
    release();
  }

  private void wakeSingleton() {
    visit(SINGLETON_ID, Tenant::wake);
  }

  /** Whether an instance may start, now or when the lease returns. */
  boolean mayStart() {
    return lease.state() != Lease.State.LOST && !starter.isClosing();
  }

  boolean isOpen() {
    return state.get() == State.OPEN;
  }

  /** Tells an instance how to stop, if the shard is being drained or was aborted. */
  void direct(Cell<?> instance) {
    switch (requireNonNull(state.get())) {
      case OPEN -> {}
      case DRAINING -> instance.passivate();
      case DRAINING_PAST_GRACE -> instance.stopWhenDrained();
      case ABORTED -> instance.stop();
    }
  }

  long number() {
    return slot.id();
  }

  void refuseAsGone(String id, Envelope envelope) {
    String why = starter.isClosing() ? "has closed" : "no longer holds the lease";
    refuseFor(id, envelope, Reason.STOPPED, "node " + messaging().node() + " " + why);
  }

  void refuseFor(String id, Envelope envelope, Reason reason, String detail) {
    refuseFor(id, envelope, new Failure(reason, false, detail));
  }

  /** The dead letter names the entity, as its sender did, and not the shard. */
  void refuseFor(String id, Envelope envelope, Failure why) {
    Address entity =
        type.isSingleton() ? new Address.Name(type.name()) : new Address.Entity(type.name(), id);
    new Gone<>(messaging(), entity, protocol()).refuse(envelope, why);
  }

  void refuseWaiting() {
    tenants.values().forEach(Tenant::followShard);
    lease.wakeAll();
  }

  @Override
  public void resume() {
    if (lease.hasWaiters()) {
      // There may be many thousands, and this is the link's thread.
      callbacks.run(lease::wakeAll);
    }
  }

  @Override
  public void withdrawFromPeers() {
    shards.withdrawFromPeers(listing);
  }

  @Override
  public void withdraw() {
    if (listed.getAndSet(false)) {
      shards.withdraw(listing);
    }
  }

  @Override
  public void drain() {
    close(State.DRAINING);
    after(
        GRACE_NANOS,
        () -> {
          if (state.compareAndSet(State.DRAINING, State.DRAINING_PAST_GRACE)) {
            callbacks.run(() -> tenants.values().forEach(Tenant::followShard));
          }
        });
  }

  @Override
  public boolean reopenIfStalled() {
    boolean stalled =
        tenants.values().stream()
            .limit(STALL_SAMPLE)
            .anyMatch(tenant -> tenant.isCalling(shards::lacksHolder));
    if (!stalled || !retain()) {
      return false;
    }
    state.set(State.OPEN);
    announce();
    return true;
  }

  @Override
  public void abort() {
    lease.revoke();
    close(State.ABORTED);
  }

  private void close(State next) {
    withdraw();
    boolean wasOpen = state.getAndSet(next) == State.OPEN;
    callbacks.run(
        () -> {
          refuseWaiting();
          if (wasOpen) {
            release();
          }
        });
  }

  private void release() {
    if (uses.decrementAndGet() == 0) {
      slot.remove();
      shards.closed(this);
      stopped.run();
    }
  }

  private void after(long nanos, Runnable action) {
    Timer timer =
        new Timer() {
          @Override
          protected void expire() {
            action.run();
          }
        };
    timers.start(timer, timers.now() + nanos, slot.id());
  }

  @Override
  public int instances() {
    return tenants.size();
  }

  @Override
  public String labelFor(@Nullable String id) {
    return listing.labelFor(type.isSingleton() ? null : id);
  }

  @Override
  public String toString() {
    String unit = type.isSingleton() ? "singleton " : "shard " + listing.shard() + " of ";
    return unit + type.name() + " (" + address() + ")";
  }
}
