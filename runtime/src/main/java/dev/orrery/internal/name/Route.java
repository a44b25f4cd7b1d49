package dev.orrery.internal.name;

import dev.orrery.Reason;
import dev.orrery.internal.limit.Budget;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.Forwarder;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.message.Weight;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One key's holder, and the bounded queue of what waits for one. While anything waits, new messages
 * join the queue, which keeps their order. With no holder and no queue a route retires; its methods
 * then return false, and the caller takes a fresh one.
 *
 * <p>Senders share the lock while they dispatch, so a change of holder waits for those in flight.
 * That is a link's thread, so whatever may encode is done before the lock is taken.
 */
final class Route {
  /** How many waiting messages are dispatched before senders may add to them. */
  private static final int FLUSH_BATCH = 256;

  /** What a watch holds while it waits, and what a route does beside its queue. */
  private static final int WATCH_BYTES = 128;

  private static final int ROUTE_BYTES = 512;

  private sealed interface Waiting {
    long deadline();

    /** What it takes of the node's budget. */
    long bytes();
  }

  private record Message(Envelope envelope, Target<?> through, long deadline, long bytes)
      implements Waiting {}

  private record Watch(Consumer<Reason> watcher, LateRegistration registration, long deadline)
      implements Waiting {
    @Override
    public long bytes() {
      return WATCH_BYTES;
    }
  }

  private final Routing routing;
  private final Runnable onRetired;
  private final StampedLock lock = new StampedLock();

  /** Held for a batch of the flush. Senders wait for it, or they would outrun the encoding. */
  private final ReentrantLock flushing = new ReentrantLock();

  private final ArrayDeque<Waiting> queue = new ArrayDeque<>(0);
  private volatile @Nullable Destination holder;

  /** The holder, while nothing waits. */
  private volatile @Nullable Destination direct;

  private @Nullable Timer expiry;
  private boolean retired;

  Route(Routing routing, Runnable onRetired) {
    this.routing = routing;
    this.onRetired = onRetired;
  }

  @Nullable Destination holder() {
    return holder;
  }

  boolean isClear() {
    return direct != null;
  }

  /** Returns false if the caller must try again. */
  @SuppressWarnings("ReferenceEquality") // The very holder that was prepared for.
  boolean deliver(Envelope envelope, Target<?> through) {
    Destination current = direct;
    if (current == null) {
      return enqueue(new Message(envelope, through, deadline(), Weight.of(envelope)));
    }
    Forwarder prepared = current.prepare(envelope, through.protocol());
    long stamp = lock.readLock();
    try {
      if (direct != current) {
        return false;
      }
      prepared.forward(envelope, through.protocol());
      return true;
    } finally {
      lock.unlockRead(stamp);
    }
  }

  boolean watch(Consumer<Reason> watcher, LateRegistration registration) {
    Watch watch = new Watch(watcher, registration, deadline());
    return change(
        later -> {
          Destination current = direct;
          if (current != null) {
            start(watch, current);
          } else {
            add(watch);
          }
        });
  }

  boolean hold(@Nullable Destination next) {
    return change(
        later -> {
          if (next != null && holder == null && !queue.isEmpty()) {
            // Dispatching may encode, which is user code, and this may be a link's thread.
            later.add(() -> routing.callbacks().deliver(this::flush));
          }
          holder = next;
        });
  }

  @SuppressWarnings("LockNotBeforeTry") // It only waits for the batch in hand.
  private boolean enqueue(Message message) {
    // What is still encoded may be passed on by a link's thread.
    if (holder != null && !(message.envelope instanceof Letter letter && letter.isEncoded())) {
      flushing.lock();
      flushing.unlock();
    }
    boolean[] taken = {false};
    change(
        later -> {
          taken[0] = direct == null;
          String detail = taken[0] ? overflow(message) : null;
          if (detail != null) {
            later.add(() -> message.through.refuse(message.envelope, Reason.BUFFER_FULL, detail));
          } else if (taken[0]) {
            add(message);
          }
        });
    return taken[0];
  }

  /** Why the message cannot wait, or null if it can. */
  private @Nullable String overflow(Message message) {
    if (Letter.sender(message.envelope) != null) {
      return null;
    }
    if (queue.size() >= routing.buffer()) {
      return "too many messages wait for a holder; see orrery.node.names.buffer";
    }
    return account().used() > 0 && message.bytes > account().room()
        ? "the messages that wait for holders take too much memory; see " + Budget.SETTING
        : null;
  }

  private void add(Waiting item) {
    long bytes = item.bytes() + (queue.isEmpty() ? ROUTE_BYTES : 0);
    queue.add(item);
    account().take(bytes);
  }

  private Waiting removeOldest() {
    Waiting item = queue.remove();
    account().giveBack(item.bytes() + (queue.isEmpty() ? ROUTE_BYTES : 0));
    return item;
  }

  private Budget.Account account() {
    return routing.budget();
  }

  private void flush() {
    boolean more = true;
    flushing.lock();
    try {
      for (int i = 0; i < FLUSH_BATCH && more; i++) {
        more = dispatchOldest();
      }
    } finally {
      flushing.unlock();
    }
    if (more) {
      routing.callbacks().deliver(this::flush);
    }
  }

  /** Returns false if nothing waits, or there is no holder. */
  @SuppressWarnings("ReferenceEquality") // The very item and holder that were prepared for.
  private boolean dispatchOldest() {
    Waiting oldest = oldest();
    Destination to = holder;
    if (oldest == null || to == null) {
      return false;
    }
    Runnable dispatch = prepare(oldest, to);
    return change(
        later -> {
          if (holder == to && queue.peek() == oldest) {
            removeOldest();
            dispatch.run();
          }
        });
  }

  private @Nullable Waiting oldest() {
    long stamp = lock.readLock();
    try {
      return queue.peek();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  private Runnable prepare(Waiting item, Destination to) {
    return switch (item) {
      case Message message -> {
        Forwarder prepared = to.prepare(message.envelope, message.through.protocol());
        yield () -> prepared.forward(message.envelope, message.through.protocol());
      }
      case Watch watch -> () -> start(watch, to);
    };
  }

  /**
   * Called under the lock, or a later message could stop an entity before it is watched. It may
   * fire at once and its watcher may come back here, so that is told on another thread.
   */
  private void start(Watch watch, Destination to) {
    Consumer<Reason> aside =
        reason -> routing.callbacks().deliver(() -> watch.watcher.accept(reason));
    if (!watch.registration.isClosed()) {
      watch.registration.set(
          to.watch(
              watch.watcher instanceof KeyedWatcher keyed
                  ? new KeyedWatcher(keyed.key(), aside)
                  : aside));
    }
  }

  private void giveUp(Timer fired, long before, Reason reason, String detail) {
    change(
        later -> {
          expiry = expiry == fired ? null : expiry;
          while (!queue.isEmpty() && queue.peek().deadline() <= before) {
            Waiting item = removeOldest();
            later.add(() -> report(item, reason, detail));
          }
        });
  }

  private static void report(Waiting item, Reason reason, String detail) {
    switch (item) {
      case Message message -> message.through.refuse(message.envelope, reason, detail);
      case Watch watch -> {
        if (!watch.registration.isClosed()) {
          watch.watcher.accept(reason);
        }
      }
    }
  }

  /** Makes a change under the lock, and then does what it left for later, which may come back. */
  private boolean change(Consumer<List<Runnable>> change) {
    List<Runnable> later = new ArrayList<>();
    long stamp = lockToWrite();
    try {
      if (retired) {
        return false;
      }
      change.accept(later);
      settle(later);
    } finally {
      lock.unlockWrite(stamp);
    }
    later.forEach(Runnable::run);
    return true;
  }

  /**
   * The lock wakes only the first in its queue, which may be a virtual thread with no core to run
   * on. So a link's thread, among others, keeps trying by itself.
   */
  private long lockToWrite() {
    boolean interrupted = false;
    long stamp = lock.tryWriteLock();
    while (stamp == 0) {
      try {
        stamp = lock.tryWriteLock(1, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return stamp;
  }

  /** Keeps one timer running while anything waits, and retires the route when it has no use. */
  private void settle(List<Runnable> later) {
    Waiting oldest = queue.peek();
    direct = oldest == null ? holder : null;
    if (oldest != null && expiry == null) {
      Timer timer = new Expiry();
      expiry = timer;
      later.add(() -> routing.timers().start(timer, oldest.deadline(), 0));
    } else if (oldest == null && expiry != null) {
      routing.timers().cancel(expiry);
      expiry = null;
    }
    if (oldest == null && holder == null) {
      retired = true;
      onRetired.run();
    }
  }

  private long deadline() {
    return routing.timers().now() + Timers.nanos(routing.longestWait());
  }

  private final class Expiry extends Timer {
    @Override
    protected void expire() {
      String detail =
          "nobody held it within %d ms; see orrery.node.names.wait"
              .formatted(routing.longestWait().toMillis());
      routing
          .callbacks()
          .deliver(() -> giveUp(this, routing.timers().now(), Reason.NO_HOLDER, detail));
    }

    @Override
    protected void abandon() {
      giveUp(this, Long.MAX_VALUE, Reason.STOPPED, "node " + routing.node() + " has closed");
    }
  }
}
