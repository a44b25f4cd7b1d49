package dev.orrery.internal.entity;

import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.address.Listing;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Watchers;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.timer.Timer;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a shard or a singleton on this node: the holder that the directory lists. It has no
 * mailbox. The sender's thread, or the link's, takes each message straight to its {@link Tenant}.
 */
final class Shard<M> extends AddressedTarget<M> implements Running {
  /** How long a singleton that has stopped itself stays down, unless a message comes for it. */
  private static final Duration REVIVAL = Duration.ofSeconds(1);

  /** Bounds a look on the link's thread. Stalled tenants are among the last that are left. */
  private static final int STALL_SAMPLE = 256;

  private static final String SINGLETON_ID = "";

  private enum State {
    OPEN,
    DRAINING,
    ABORTED
  }

  final Kind<M> kind;
  private final Registry.Slot slot;
  private final Listing listing;
  private final BooleanSupplier leased;
  private final Runnable stopped;
  private final ConcurrentHashMap<String, Tenant<M>> tenants = new ConcurrentHashMap<>();
  private final AtomicBoolean listed = new AtomicBoolean();

  /** The tenants, and one more while the shard is open. At zero it has stopped for good. */
  private final AtomicInteger uses = new AtomicInteger(1);

  private volatile State state = State.OPEN;

  private Shard(
      Kind<M> kind, int index, Registry.Slot slot, BooleanSupplier leased, Runnable stopped) {
    super(
        kind.ground().post(),
        new Address.Fixed(kind.ground().post().node(), slot.id()),
        kind.key().protocol());
    this.kind = kind;
    this.slot = slot;
    this.leased = leased;
    this.stopped = stopped;
    Listing.Kind listedAs = kind.isSingleton() ? Listing.Kind.NAME : Listing.Kind.SHARD;
    listing = new Listing(listedAs, kind.name(), (Address.Fixed) address(), index, kind.shards());
  }

  static <M> Shard<M> open(Kind<M> kind, int index, BooleanSupplier leased, Runnable stopped) {
    Registry.Slot slot = kind.ground().registry().reserve();
    Shard<M> shard = new Shard<>(kind, index, slot, leased, stopped);
    slot.put(shard);
    shard.announce();
    return shard;
  }

  private void announce() {
    listed.set(true);
    if (kind.isSingleton()) {
      wakeSingleton();
      claimName();
    } else {
      kind.ground().listings().announce(listing);
    }
  }

  private void claimName() {
    try {
      kind.ground().names().claim(kind.name(), listing.holder());
    } catch (IllegalStateException taken) {
      Tenant.LOG.error(
          "On node {}, {} gets no messages: {}", post().node(), kind, taken.getMessage());
      kind.ground().listings().announce(listing);
    }
  }

  @Override
  public void deliver(Envelope envelope) {
    String id = idFrom(envelope instanceof Letter letter ? letter.key() : null);
    if (id == null) {
      refuse(envelope, Reason.UNDECODABLE, "it names none of " + kind);
    } else if (!visit(id, tenant -> tenant.deliver(envelope))) {
      refuseAsGone(envelope);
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
    return kind.isSingleton() ? SINGLETON_ID : key;
  }

  /** Shows the id's tenant to a visitor, again if that one had just gone. False once not open. */
  private boolean visit(String id, Predicate<Tenant<M>> visitor) {
    while (state == State.OPEN && !kind.ground().services().isClosing()) {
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
    if (kind.isSingleton() && isOpen()) {
      Timer revival =
          new Timer() {
            @Override
            protected void expire() {
              wakeSingleton();
            }
          };
      post().timers().start(revival, post().timers().now() + REVIVAL.toNanos(), slot.id());
    }
    release();
  }

  private void wakeSingleton() {
    visit(SINGLETON_ID, Tenant::wake);
  }

  /** Whether an instance may start, or take another message. */
  boolean mayRun() {
    return state != State.ABORTED && leased.getAsBoolean();
  }

  boolean isOpen() {
    return state == State.OPEN;
  }

  void refuseAsGone(Envelope envelope) {
    String why = kind.ground().services().isClosing() ? "has closed" : "no longer holds the lease";
    refuse(envelope, Reason.STOPPED, "node " + post().node() + " " + why);
  }

  @Override
  public void withdraw() {
    if (!listed.getAndSet(false)) {
      return;
    }
    if (kind.isSingleton()) {
      kind.ground().names().release(kind.name(), listing.holder());
    } else {
      kind.ground().listings().withdraw(listing);
    }
  }

  @Override
  public void drain() {
    close(State.DRAINING);
  }

  @Override
  public boolean reopenIfStalled() {
    boolean stalled = tenants.values().stream().limit(STALL_SAMPLE).anyMatch(Tenant::isStalled);
    if (!stalled || !retain()) {
      return false;
    }
    state = State.OPEN;
    announce();
    return true;
  }

  @Override
  public void abort() {
    close(State.ABORTED);
  }

  private void close(State next) {
    withdraw();
    boolean wasOpen = isOpen();
    state = next;
    // There may be many thousands, and this is the link's thread.
    post()
        .callback(
            () -> {
              tenants.values().forEach(Tenant::followShard);
              if (wasOpen) {
                release();
              }
            });
  }

  private void release() {
    if (uses.decrementAndGet() == 0) {
      slot.remove();
      stopped.run();
    }
  }

  @Override
  public int instances() {
    return tenants.size();
  }

  @Override
  public String toString() {
    String unit = kind.isSingleton() ? "singleton " : "shard " + listing.shard() + " of ";
    return unit + kind.name() + " (" + address() + ")";
  }
}
