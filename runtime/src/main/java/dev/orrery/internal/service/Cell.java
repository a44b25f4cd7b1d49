package dev.orrery.internal.service;

import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.StopCause;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.dispatch.Job;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Chain;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.message.Senders;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Watchers;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One service: its mailbox, its handle and its job in one object, because there are millions. This
 * class is the path of a plain message, from {@link #deliver} to {@link #run}. All else is in the
 * classes that share its fields: {@link Delivery}, {@link Lifecycle}, {@link Family}, {@link
 * Tasks}.
 */
public final class Cell<M> extends Signals implements Resident<M>, Job, Chain.Link {
  final Spec<M> spec;
  final Context<M> context = new Context<>(this);
  final @Nullable Tasks tasks;
  private final Registry.Page page;
  private final byte indexInPage;

  // Only for the service's own turns.
  Service<M> service;
  Service<M> behavior;
  @Nullable Belongings belongings;
  byte phase = Lifecycle.NEW;
  StopCause stopCause = StopCause.REQUESTED;

  /** Whether {@link Lifecycle#attend} must be asked before each message even with no signal. */
  boolean attentive = true;

  // Guarded as Family says.
  final @Nullable Cell<?> parent;
  @Nullable Cell<?> firstChild;
  @Nullable Cell<?> previousSibling;
  @Nullable Cell<?> nextSibling;
  boolean awaitsChildren;

  /** Written only by the monitor. */
  int busyMillis;

  private volatile @Nullable Senders senders;
  private volatile @Nullable Watchers watchers;

  Cell(Home home, Spec<M> spec, Service<M> service, Registry.Slot slot, @Nullable Cell<?> parent) {
    super(home);
    this.spec = spec;
    this.service = service;
    this.parent = parent;
    behavior = service;
    page = slot.page();
    indexInPage = (byte) slot.index();
    tasks = home.mayBlock() ? new Tasks(this) : null;
  }

  @Override
  public void deliver(Envelope envelope) {
    if (envelope instanceof Letter letter) {
      Delivery.enqueue(this, letter);
    } else {
      settle(envelope, push(envelope, home.capacity()));
    }
  }

  /** Does what a push leaves to its writer. */
  void settle(Envelope envelope, Push result) {
    if (result == Push.WOKE) {
      home.runner().schedule(this);
    } else if (result != Push.QUEUED) {
      Delivery.refuse(this, envelope, result);
    } else if ((envelope.number() & home.services().backlogMask) == 0
        && backlog() > home.services().backlogMask) {
      home.services().backlogged().add(this);
    }
  }

  /** Queues what ignores the capacity. */
  void enqueue(Signal signal) {
    settle(signal, push(signal, UNBOUNDED));
  }

  @Override
  public void run(Turn turn) {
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
    for (int budget = home.runner().budget(); budget > 0; budget--) {
      boolean plain = !attentive && !isSignalled();
      if (!plain && !Lifecycle.attend(this, turn)) {
        return;
      }
      Belongings own = belongings;
      Envelope envelope = own != null && own.stash.hasReturned() ? own.stash.next() : take(turn);
      if (envelope == null) {
        if (rest()) {
          // A signal raised just before the mailbox went idle has woken nobody.
          if (isSignalled() && wake()) {
            home.runner().requeue(this);
          }
          return;
        }
      } else if (plain && envelope.getClass() == Envelope.class) {
        turn.addHandled(1);
        try {
          behavior.receive(context, (M) envelope.message());
        } catch (Throwable failure) {
          Supervisor.failed(this, turn, failure, envelope.message());
        }
      } else {
        Delivery.dispatch(this, envelope, turn);
      }
    }
    home.runner().requeue(this);
  }

  private @Nullable Envelope take(Turn turn) {
    if (isBetweenBatches()) {
      Batching.letGrow(this, turn);
    }
    Envelope envelope = poll();
    Senders waiting = senders;
    if (waiting != null) {
      waiting.admit(taken());
    }
    return envelope;
  }

  @Override
  public void stop() {
    raise(STOP);
    if (tasks != null) {
      tasks.cancelOthers();
    }
  }

  /** Stops the service once its mailbox is empty and its handlers have returned. For any thread. */
  public void stopWhenDrained() {
    raise(DRAIN);
  }

  @Override
  public void abandon() {
    close(left -> Delivery.refuse(this, left, Push.CLOSED));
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

  /** Leaves the registry and tells the watchers. */
  void depart() {
    page.remove(indexInPage);
    mark(ENDED);
    Watchers told = watchers;
    if (told != null) {
      told.stopped();
    }
  }

  synchronized Senders senders() {
    Senders made = senders == null ? new Senders() : senders;
    senders = made;
    return made;
  }

  Belongings belongings() {
    if (belongings == null) {
      belongings = new Belongings(this);
    }
    return belongings;
  }

  @Override
  public Chain extend(@Nullable Chain outer, Caller call) {
    int serial = tasks == null ? 0 : tasks.beginCall(call);
    return new Chain(post().node().incarnation(), id(), serial, this::label, outer);
  }

  @Override
  public boolean isBusy() {
    return hasReader() || (tasks != null && tasks.hasHandlers());
  }

  @Override
  public int progress() {
    return taken();
  }

  @Override
  public String doing() {
    return phase == Lifecycle.RUNNING ? Delivery.describe(current()) : "onStart or onStop";
  }

  @Override
  public void charge(int millis) {
    busyMillis = (int) Math.min(Integer.MAX_VALUE, (long) busyMillis + millis);
  }

  public long id() {
    return page.id(indexInPage);
  }

  /** The name it is looked up or kept by, if it has one. */
  public @Nullable String name() {
    Keeper keeper = home.keeper();
    return keeper != null ? keeper.name() : spec.key().map(Key::name).orElse(null);
  }

  @Override
  public String label() {
    String name = name();
    return (name == null ? protocol().getSimpleName() : name) + " (" + this + ")";
  }

  @Override
  public Post post() {
    return home.post();
  }

  @Override
  public Address.Fixed address() {
    return new Address.Fixed(post().node(), id());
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
