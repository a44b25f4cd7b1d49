package dev.orrery.internal.service;

import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Chain;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Observer;
import dev.orrery.internal.message.Senders;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Watchers;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One service: its mailbox, its handle and its job in one object, because there are millions. Each
 * class that it extends keeps its own state to itself: {@link Mailbox}, {@link Flags}, {@link
 * Family} and {@link Lifecycle}. This one is the way of a message into the mailbox and out again.
 */
public final class Cell<M> extends Lifecycle<M> implements Resident<M>, Chain.Link {
  final Spec<M> spec;
  private final Registry.Page page;
  private final byte indexInPage;

  /** Written only by the monitor. */
  private int busyMillis;

  private volatile @Nullable Senders senders;
  private volatile @Nullable Watchers watchers;

  Cell(
      Setup setup, Spec<M> spec, Service<M> service, Registry.Slot slot, @Nullable Cell<?> parent) {
    super(setup, parent, service);
    this.spec = spec;
    page = slot.page();
    indexInPage = (byte) slot.index();
  }

  @Override
  public void deliver(Envelope envelope) {
    if (envelope instanceof Letter || isRaised(HELD | INTAKE)) {
      Extras own = isRaised(INTAKE) ? instance.extrasIfAny() : null;
      Intake intake = own == null ? null : own.adapters().intake;
      if (intake == null) {
        enqueueWithCare(envelope);
      } else {
        intake.take(envelope, this::enqueueWithCare);
      }
    } else {
      settle(envelope, push(envelope, setup.capacity()));
    }
  }

  /** Has all later messages pass the intake. Only for the service's own turn, or before it. */
  public void takeThrough(Intake intake) {
    instance.extras().adapters().intake = intake;
    mark(INTAKE);
  }

  private void enqueueWithCare(Envelope envelope) {
    Tasks tasks = instance.tasks();
    String cycle =
        tasks != null && envelope instanceof Letter letter
            ? tasks.cycleClosedBy(letter.chain())
            : null;
    if (cycle != null) {
      refuse(envelope, Reason.CYCLE, "each waits for the next: " + cycle);
      return;
    }
    Caller sender = Letter.sender(envelope);
    int capacity = setup.capacity();
    if (sender != null) {
      settle(envelope, pushSent(envelope, sender));
    } else {
      settle(envelope, push(envelope, capacity == UNBOUNDED ? capacity : capacity - heldCount()));
    }
    Held held = held();
    // Looked at after the push: a service that fails to start raises the flag, and then looks here.
    if (held != null && held.isFailing()) {
      nudge();
    }
  }

  private Push pushSent(Envelope envelope, Caller sender) {
    int room = setup.capacity() == UNBOUNDED ? setup.spawner().sendThreshold() : setup.capacity();
    Held held = held();
    if (held != null && held.stopsSenders()) {
      room = 0;
    }
    Push result = push(envelope, room - heldCount());
    if (result == Push.FULL) {
      Senders waiting = senders();
      synchronized (waiting) {
        waiting.expect();
        result = push(envelope, UNBOUNDED);
        if (result != Push.CLOSED) {
          waiting.add(sender, envelope.number() - room);
        }
      }
      admitSenders();
    } else if (result != Push.CLOSED) {
      sender.admit();
    }
    return result;
  }

  /** Queues what ignores the capacity. */
  void enqueue(Signal signal) {
    settle(signal, push(signal, UNBOUNDED));
  }

  /** Does what a push leaves to its writer. */
  private void settle(Envelope envelope, Push result) {
    if (result == Push.WOKE) {
      setup.runner().schedule(this);
    } else if (result == Push.QUEUED) {
      setup.spawner().noteBacklog(this, envelope.number());
    } else if (result == Push.FULL) {
      refuse(envelope, Reason.MAILBOX_FULL, whyFull(label(), setup.capacity()));
    } else {
      refuseAsStopped(envelope);
    }
  }

  public static String whyFull(String service, int capacity) {
    return "the mailbox of %s holds its capacity of %d; use send to wait for room"
        .formatted(service, capacity);
  }

  private void refuseAsStopped(Envelope envelope) {
    Failure cause = instance.causeOfStop();
    if (envelope instanceof Signal signal) {
      signal.dropped();
    } else if (cause == null) {
      refuse(envelope, Reason.STOPPED, label() + " has stopped");
    } else {
      boolean unrecovered = cause.reason() == Reason.NOT_STORED && Letter.asker(envelope) != null;
      String detail = label() + " has stopped, having failed: " + cause.detail();
      Reason reason = unrecovered ? Reason.FAILED : cause.reason();
      refuse(envelope, new Failure(reason, false, detail, cause.cause()));
    }
  }

  @Override
  public void run(Turn turn) {
    Tasks tasks = isSteady() ? null : instance.tasks();
    if (tasks == null) {
      drain(turn);
    } else {
      tasks.enter(turn);
      drain(turn);
      tasks.leave(turn);
    }
  }

  @SuppressWarnings("unchecked") // Only an M gets into the mailbox.
  private void drain(Turn turn) {
    int handled = 0;
    do {
      boolean steady = isSteady();
      if (!steady && !advance(turn)) {
        return;
      }
      Envelope envelope = steady ? take(turn) : takeOldest(turn);
      if (envelope == null) {
        if (goIdle()) {
          return;
        }
      } else if (steady && envelope.getClass() == Envelope.class) {
        turn.addHandled(1);
        Throwable failure = instance.receive(setup.userCode(), (M) envelope.message());
        if (failure != null) {
          failed(turn, failure, envelope.message());
        } else if (isBetweenBatches() && !turn.hasTimeToSpare() && isSteady() && goIdle()) {
          return; // Most turns are of one message, and end here.
        }
      } else {
        Handling.dispatch(this, envelope, turn);
      }
    } while (++handled < setup.runner().budget() && !turn.isSliceOver());
    setup.runner().requeue(this);
  }

  /** False if a message has come. If true, the turn must end at once. */
  private boolean goIdle() {
    if (!rest()) {
      return false;
    }
    // A flag raised just before the mailbox went idle has woken nobody.
    if (isWoken() && wake()) {
      setup.runner().requeue(this);
    }
    return true;
  }

  private @Nullable Envelope takeOldest(Turn turn) {
    Extras own = instance.extrasIfAny();
    if (own == null) {
      return take(turn);
    }
    Envelope oldest = own.stash().next();
    if (oldest == null && isRaised(HELD)) {
      oldest = own.held().next();
    }
    own.held().inHand = oldest;
    if (oldest == null) {
      return take(turn);
    }
    admitSenders();
    return oldest;
  }

  private @Nullable Envelope take(Turn turn) {
    if (isBetweenBatches()) {
      Batching.letGrow(this, turn);
    }
    Envelope envelope = poll();
    admitSenders();
    return envelope;
  }

  void admitSenders() {
    Senders waiting = senders;
    if (waiting != null) {
      waiting.admit(taken() - heldCount());
    }
  }

  private synchronized Senders senders() {
    Senders made = senders == null ? new Senders() : senders;
    senders = made;
    return made;
  }

  private @Nullable Held held() {
    Extras own = isRaised(HELD) ? instance.extrasIfAny() : null;
    return own == null ? null : own.held();
  }

  private int heldCount() {
    Held held = held();
    return held != null ? held.size() : 0;
  }

  /** Takes over what the last instance of an entity left. Only for {@link Keeper#spawned}. */
  public void inherit(ArrayDeque<Envelope> left) {
    instance.extras().held().inherit(left);
    credit(left.size());
  }

  private void credit(int messages) {
    Observer observer = messaging().instruments().observer();
    if (observer != null) {
      observer.credit(this, messages);
    }
  }

  @Override
  public int backlog() {
    return super.backlog() + heldCount();
  }

  @Override
  public void stop() {
    raise(STOP);
    instance.cancelOtherTasks();
  }

  /** Stops the service once its mailbox is empty and its handlers have returned. For any thread. */
  public void stopWhenDrained() {
    raise(DRAIN);
  }

  /** Has the service ask its keeper whether to stop, once it has nothing to do. For any thread. */
  public void passivate() {
    raise(PASSIVATE);
  }

  @Override
  public void abandon() {
    close(this::refuseAsStopped);
    Extras own = instance.extrasIfAny();
    if (own != null) {
      own.stash().drain(this::refuseAsStopped);
      ArrayDeque<Envelope> held = own.held().handOver();
      for (Envelope left; (left = held.poll()) != null; ) {
        refuseAsStopped(left);
      }
    }
  }

  @Override
  void depart() {
    int handled = progress();
    Keeper keeper = setup.keeper();
    setup.spawner().releaseName(this);
    Extras own = instance.forget();
    ArrayDeque<Envelope> left = own == null ? null : own.held().handOver();
    if (own != null) {
      own.stash().drain(this::refuseAsStopped);
      own.endService();
    }
    if (keeper == Keeper.NONE && left == null) {
      close(this::refuseAsStopped);
    } else {
      passOn(left == null ? new ArrayDeque<>(0) : left, keeper);
    }
    page.remove(indexInPage);
    credit(handled);
    mark(ENDED);
    Watchers told = watchers;
    if (told != null) {
      told.stopped();
    }
    setup.runner().release();
    keeper.ended();
    leaveParent();
    setup.spawner().ended(this);
  }

  /** Offers the keeper what was held and what is in the mailbox, in one step however much it is. */
  private void passOn(ArrayDeque<Envelope> left, Keeper keeper) {
    List<Envelope> late = new ArrayList<>(0);
    close(
        envelope -> {
          boolean kept = !(envelope instanceof Signal) && keeper.cameInTime(envelope.number());
          (kept ? left : late).add(envelope);
        });
    if (!left.isEmpty() && !keeper.reclaim(left)) {
      left.forEach(this::refuseAsStopped);
    }
    late.forEach(this::refuseAsStopped);
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    synchronized (this) {
      if (watchers == null) {
        watchers = new Watchers();
      }
    }
    // The service raises ENDED and then looks for watchers; this does the reverse.
    return isRaised(ENDED) ? Watchers.alreadyStopped(watcher) : watchers.add(watcher);
  }

  public boolean isWatched() {
    return watchers != null;
  }

  @Override
  public Chain extend(@Nullable Chain outer, Caller call) {
    Tasks tasks = instance.tasks();
    int serial = tasks != null ? tasks.beginCall(call) : 0;
    return new Chain(messaging().node().incarnation(), id(), serial, this::label, outer);
  }

  @Override
  public boolean isBusy() {
    // One that only waits to start again has nothing that a closing node should wait for.
    return (hasReader() && !(isParked() && !isEnding() && backlog() == 0))
        || instance.hasHandlers();
  }

  /** Whether it has a message: queued, in hand or in flight. The answer is recent, not exact. */
  boolean hasWork() {
    return backlog() > 0
        || (phase() == Phase.RUNNING && hasReader())
        || instance.hasMessagesInFlight();
  }

  @Override
  public int progress() {
    return taken() - heldCount();
  }

  @Override
  public String doing() {
    if (phase() != Phase.RUNNING) {
      return "onStart or onStop";
    }
    Extras own = instance.extrasIfAny();
    Envelope ahead = own == null ? null : own.held().inHand;
    return Handling.describe(ahead != null ? ahead : current());
  }

  @Override
  public void charge(int millis) {
    busyMillis = (int) Math.min(Integer.MAX_VALUE, (long) busyMillis + millis);
    Observer observer = messaging().instruments().observer();
    if (observer != null) {
      observer.running(this, doing(), millis);
    }
  }

  @Override
  public void foundStuck() {
    Observer observer = messaging().instruments().observer();
    if (observer != null) {
      observer.stuck(this, doing());
    }
  }

  int busyMillis() {
    return busyMillis;
  }

  public long id() {
    return page.id(indexInPage);
  }

  /** The name it is looked up or kept by, if it has one. */
  public @Nullable String name() {
    String kept = setup.keeper().name();
    return kept != null ? kept : spec.key().map(Key::name).orElse(null);
  }

  @Override
  public String label() {
    String name = name();
    return (name == null ? protocol().getSimpleName() : name) + " (" + this + ")";
  }

  @Override
  public Messaging messaging() {
    return setup.messaging();
  }

  @Override
  public Address.Fixed address() {
    return new Address.Fixed(messaging().node(), id());
  }

  @Override
  public Class<M> protocol() {
    return spec.protocol();
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof Target<?> t && address().equals(t.address()));
  }

  @Override
  public int hashCode() {
    return address().hashCode();
  }

  @Override
  public String toString() {
    return address().toString();
  }
}
