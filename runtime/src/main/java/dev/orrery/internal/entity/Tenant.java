package dev.orrery.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Spec;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.mailbox.Mailbox;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.Keeper;
import dev.orrery.internal.service.Lease;
import dev.orrery.internal.service.LeaseGuard;
import dev.orrery.internal.service.ServiceView;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One id's place in its shard, through one instance after another. While there is none, messages
 * wait here and a worker starts one. What an instance leaves in its mailbox goes to the next, ahead
 * of what came later, so passivation loses and reorders nothing.
 *
 * <p>It is also the instance's idle timer. A message only notes the time, and the timer moves
 * itself on when it finds that it came too early. It only asks: the instance decides in its turn.
 *
 * <p>Any thread may call, and the tenant's monitor guards its fields. User code runs outside it.
 */
final class Tenant<M> extends Timer implements Keeper, Job {
  static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Entities");

  /** When to ask again while children work; odd, so as not to keep meeting a child's tick. */
  private static final long RECHECK_NANOS = 197_000_000;

  private enum State {
    NEW,
    /** It waits for a place, a lease or a worker. */
    AWAITING_INSTANCE,
    OCCUPIED,
    /** Its instance is stopping. */
    VACATING,
    GONE
  }

  /** What waits for the next instance. An occupied tenant has none, as there are millions. */
  private static final class Waiting {
    ArrayDeque<Envelope> reclaimed = new ArrayDeque<>(0);
    final List<Envelope> messages = new ArrayList<>(1);
    final List<Watch> watches = new ArrayList<>(0);
  }

  private record Watch(Consumer<Reason> watcher, LateRegistration registration) {}

  private final Shard<M> shard;
  private final String id;
  private State state = State.NEW;
  private volatile @Nullable Cell<?> cell;
  private @Nullable Waiting waiting;

  /** The mailbox's capacity once a spec has told it; before that, 0. */
  private int capacity;

  /** How many messages the stopping instance has yet to leave, and the number of the last. */
  private int leftOver;

  private int lastNumber;
  private long lastMessage;
  private boolean idle;
  private volatile boolean evicted;

  /** Whether what the stopping instance leaves goes to the next. */
  private boolean passesOn;

  Tenant(Shard<M> shard, String id) {
    this.shard = shard;
    this.id = id;
  }

  /** Sees to it that there will be an instance. Like the next two, false if this tenant is gone. */
  synchronized boolean wake() {
    if (state == State.NEW) {
      requestInstance();
    }
    return state != State.GONE;
  }

  synchronized boolean deliver(Envelope envelope) {
    if (!wake()) {
      return false;
    }
    shard.type.population.used(this, Letter.asker(envelope) != null);
    Cell<?> occupant = cell;
    if (occupant != null) {
      idle = false;
      if (shard.type.passivation != null) {
        lastMessage = shard.timers.now();
      }
      occupant.deliver(envelope);
    } else if (isFull() && Letter.sender(envelope) == null) {
      int known = capacity == 0 ? shard.type.lastCapacity() : capacity;
      shard.refuseFor(id, envelope, Reason.MAILBOX_FULL, Cell.whyFull(name(), known));
    } else {
      waiting().messages.add(envelope);
    }
    return true;
  }

  /** Until its own spec is known, an entity of a type that has capacities gets a generous one. */
  private boolean isFull() {
    int limit =
        capacity != 0 ? capacity : Math.max(shard.type.lastCapacity(), shard.type.maxWaiting);
    return leftOver + waiting().messages.size() >= limit;
  }

  synchronized boolean watch(Consumer<Reason> watcher, LateRegistration registration) {
    Cell<?> occupant = cell;
    if (occupant != null) {
      // It cannot fire under this lock: the instance has not passed stopping().
      registration.set(occupant.watch(watcher));
    } else if (state != State.GONE) {
      waiting().watches.add(new Watch(watcher, registration));
    }
    return wake();
  }

  /** Does what the shard's state asks of it. */
  synchronized void followShard() {
    Cell<?> occupant = cell;
    if (occupant != null) {
      shard.direct(occupant);
    } else if (!shard.mayStart() && shard.type.population.withdraw(this)) {
      admitted();
    }
  }

  /** Whether the instance is in a call to a target of which this is true. */
  boolean isCalling(Predicate<Target<?>> target) {
    Cell<?> occupant = cell;
    return occupant != null
        && new ServiceView(occupant)
            .tasks().stream()
                .anyMatch(
                    task -> task.waitingFor() instanceof Call<?> c && target.test(c.target()));
  }

  boolean isQuiet() {
    Cell<?> occupant = cell;
    return occupant != null && new ServiceView(occupant).isQuiet();
  }

  boolean waitsForOthers() {
    Cell<?> occupant = cell;
    return occupant != null && !new ServiceView(occupant).isWorking();
  }

  /** Has the instance passivate as soon as it has nothing to do. It takes no lock. */
  void evict() {
    evicted = true;
    Cell<?> occupant = cell;
    if (occupant != null) {
      occupant.passivate();
    }
  }

  private void requestInstance() {
    state = State.AWAITING_INSTANCE;
    evicted = false;
    shard.starter.begin();
    shard.type.population.enter(this);
  }

  /** An instance may start. It takes no lock. */
  void admitted() {
    shard.starter.schedule(this);
  }

  /** Starts an instance, on a worker. */
  @Override
  public void run(Turn turn) {
    if (!shard.mayStart()) {
      giveUp(envelope -> shard.refuseAsGone(id, envelope));
    } else if (shard.lease.state() != Lease.State.VALID) {
      shard.lease.whenChanged(this::admitted);
      return;
    } else {
      Throwable failure = shard.starter.spawn(this, shard.type);
      if (failure != null) {
        failedToSpawn(failure);
      }
    }
    shard.starter.done();
  }

  private void failedToSpawn(Throwable failure) {
    String text = name() + " could not be started";
    Failure why =
        new Failure(Reason.FAILED, false, text + ": " + UserCode.describe(failure), failure);
    giveUp(envelope -> shard.refuseFor(id, envelope, why));
  }

  /** It runs user code. */
  Spec<M> makeSpec() {
    Spec<M> spec = shard.type.specOf(id);
    synchronized (this) {
      capacity = spec.capacity().orElse(Mailbox.UNBOUNDED);
    }
    return spec;
  }

  /** Gives the instance all that waits, which thereby comes before whatever it sends itself. */
  @Override
  public synchronized void spawned(Cell<?> spawned) {
    Waiting all = waiting();
    waiting = null;
    leftOver = 0;
    cell = spawned;
    state = State.OCCUPIED;
    idle = false;
    all.watches.forEach(watch -> watch.registration().set(spawned.watch(watch.watcher())));
    if (!all.reclaimed.isEmpty()) {
      spawned.inherit(all.reclaimed);
    }
    all.messages.forEach(spawned::deliver);
    if (shard.type.passivation != null) {
      lastMessage = shard.timers.now();
      askAt(lastMessage + Timers.nanos(shard.type.passivation));
    }
    if (evicted) {
      spawned.passivate();
    }
    shard.direct(spawned);
  }

  @Override
  protected synchronized void expire() {
    Cell<?> occupant = cell;
    if (occupant == null) {
      return;
    }
    Duration passivation = shard.type.passivation;
    if (passivation != null) {
      long now = shard.timers.now();
      long due = lastMessage + Timers.nanos(passivation);
      idle |= due <= now;
      askAt(due <= now ? now + Timers.nanos(passivation) : due);
    }
    if (shouldGo()) {
      occupant.passivate();
    }
  }

  private void askAt(long time) {
    shard.timers.cancel(this);
    shard.timers.start(this, time, shard.number());
  }

  private boolean shouldGo() {
    return idle || evicted || !shard.isOpen();
  }

  @Override
  public synchronized void unwanted() {
    Cell<?> occupant = cell;
    if (occupant != null && !shard.type.isSingleton() && !occupant.isWatched()) {
      idle = true;
      occupant.passivate();
    }
  }

  @Override
  public synchronized boolean passivates(boolean childrenWork) {
    if (shouldGo() && childrenWork) {
      askAt(shard.timers.now() + RECHECK_NANOS);
    }
    passesOn = shouldGo() && !childrenWork;
    return passesOn;
  }

  @Override
  public synchronized void stopping(boolean ran) {
    Cell<?> occupant = requireNonNull(cell);
    // Instances that cannot get as far as one message would pass the same ones on for ever.
    passesOn |= ran;
    leftOver = occupant.backlog();
    lastNumber = occupant.given();
    cell = null;
    state = State.VACATING;
    shard.timers.cancel(this);
  }

  /** What comes later is for the instance's own handle, as from its children, and starts none. */
  @Override
  public boolean cameInTime(int number) {
    return number - lastNumber <= 0;
  }

  @Override
  public synchronized boolean reclaim(ArrayDeque<Envelope> left) {
    boolean kept = passesOn && shard.mayStart();
    if (kept) {
      waiting().reclaimed = left;
    }
    return kept;
  }

  @Override
  public void ended() {
    synchronized (this) {
      passesOn = false;
      if (waiting != null && shard.mayStart()) {
        leftOver = waiting.reclaimed.size();
        shard.type.population.leave(this);
        requestInstance();
        return;
      }
      markGone();
    }
    giveUp(envelope -> shard.refuseAsGone(id, envelope));
  }

  /** Ends this tenant, and refuses whatever still waits. */
  private void giveUp(Consumer<Envelope> refuse) {
    Waiting all;
    synchronized (this) {
      all = waiting();
      markGone();
    }
    shard.type.population.leave(this);
    all.reclaimed.forEach(refuse);
    all.messages.forEach(refuse);
    all.watches.forEach(watch -> watch.watcher().accept(Reason.STOPPED));
    shard.left();
  }

  private void markGone() {
    state = State.GONE;
    shard.forget(id, this);
  }

  private Waiting waiting() {
    if (waiting == null) {
      waiting = new Waiting();
    }
    return waiting;
  }

  @Override
  public LeaseGuard lease() {
    return shard.lease;
  }

  @Override
  public String name() {
    return shard.type.isSingleton() ? shard.type.name() : shard.type.name() + "/" + id;
  }

  @Override
  public @Nullable String entityType() {
    return shard.type.isSingleton() ? null : shard.type.name();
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
