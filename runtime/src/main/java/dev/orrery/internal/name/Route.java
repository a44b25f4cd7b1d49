package dev.orrery.internal.name;

import dev.orrery.Reason;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Destination;
import dev.orrery.internal.message.KeyedWatcher;
import dev.orrery.internal.message.LateRegistration;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One key's holder, and the bounded queue of what waits for one. While anything waits, new messages
 * join the queue, which keeps their order. With no holder and no queue a route retires; its methods
 * then return false, and the caller takes a fresh one.
 *
 * <p>Senders share the lock while they dispatch, so a change of holder waits for those in flight.
 */
final class Route {
  /** How many waiting messages are dispatched before a link's thread may have the lock. */
  private static final int FLUSH_BATCH = 256;

  private sealed interface Waiting {
    long deadline();
  }

  private record Message(Envelope envelope, Target<?> through, long deadline) implements Waiting {}

  private record Watch(Consumer<Reason> watcher, LateRegistration registration, long deadline)
      implements Waiting {}

  private final Post post;
  private final Runnable onRetired;
  private final StampedLock lock = new StampedLock();
  private final ArrayDeque<Waiting> queue = new ArrayDeque<>(0);
  private volatile @Nullable Destination holder;
  private @Nullable Timer expiry;
  private boolean retired;

  Route(Post post, Runnable onRetired) {
    this.post = post;
    this.onRetired = onRetired;
  }

  @Nullable Destination holder() {
    return holder;
  }

  boolean isClear() {
    long stamp = lock.readLock();
    try {
      return holder != null && queue.isEmpty();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  boolean deliver(Envelope envelope, Target<?> through) {
    long stamp = lock.readLock();
    try {
      Destination current = holder;
      if (current != null && queue.isEmpty()) {
        current.forward(envelope, through.protocol());
        return true;
      }
    } finally {
      lock.unlockRead(stamp);
    }
    return submit(new Message(envelope, through, deadline()));
  }

  boolean watch(Consumer<Reason> watcher, LateRegistration registration) {
    return submit(new Watch(watcher, registration, deadline()));
  }

  boolean hold(@Nullable Destination next) {
    return change(
        later -> {
          if (next != null && holder == null && !queue.isEmpty()) {
            // Dispatching may encode, which is user code, and this may be a link's thread.
            later.add(() -> post.errand(this::flush));
          }
          holder = next;
        });
  }

  private boolean submit(Waiting item) {
    return change(
        later -> {
          Destination current = holder;
          if (current != null && queue.isEmpty()) {
            dispatch(item, current);
          } else if (item instanceof Message message && isOverflow(message)) {
            String detail = "too many messages wait for a holder; see orrery.node.names.buffer";
            later.add(() -> message.through.refuse(message.envelope, Reason.BUFFER_FULL, detail));
          } else {
            queue.add(item);
          }
        });
  }

  private boolean isOverflow(Message message) {
    return queue.size() >= post.settings().nameBuffer() && !Letter.isPatient(message.envelope);
  }

  private void flush() {
    change(
        later -> {
          Destination current = holder;
          if (current != null) {
            for (int i = 0; i < FLUSH_BATCH && !queue.isEmpty(); i++) {
              dispatch(queue.remove(), current);
            }
            if (!queue.isEmpty()) {
              later.add(() -> post.errand(this::flush));
            }
          }
        });
  }

  private void dispatch(Waiting item, Destination to) {
    switch (item) {
      case Message message -> to.forward(message.envelope, message.through.protocol());
      case Watch watch -> {
        // Made under the lock, or a later message could stop an entity before it is watched. It may
        // fire at once and its watcher may come back here, so that is told on another thread.
        Consumer<Reason> aside = reason -> post.errand(() -> watch.watcher.accept(reason));
        if (!watch.registration.isClosed()) {
          watch.registration.set(
              to.watch(
                  watch.watcher instanceof KeyedWatcher keyed
                      ? new KeyedWatcher(keyed.key(), aside)
                      : aside));
        }
      }
    }
  }

  private void giveUp(Timer fired, long before, Reason reason, String detail) {
    change(
        later -> {
          expiry = expiry == fired ? null : expiry;
          while (!queue.isEmpty() && queue.peek().deadline() <= before) {
            Waiting item = queue.remove();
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
    long stamp = lock.writeLock();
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

  /** Keeps one timer running while anything waits, and retires the route when it has no use. */
  private void settle(List<Runnable> later) {
    Waiting oldest = queue.peek();
    if (oldest != null && expiry == null) {
      Timer timer = new Expiry();
      expiry = timer;
      later.add(() -> post.timers().start(timer, oldest.deadline(), 0));
    } else if (oldest == null && expiry != null) {
      post.timers().cancel(expiry);
      expiry = null;
    }
    if (oldest == null && holder == null) {
      retired = true;
      onRetired.run();
    }
  }

  private long deadline() {
    return post.timers().now() + Timers.nanos(post.settings().nameWait());
  }

  private final class Expiry extends Timer {
    @Override
    protected void expire() {
      String detail =
          "nobody held it within %d ms; see orrery.node.names.wait"
              .formatted(post.settings().nameWait().toMillis());
      post.callback(() -> giveUp(this, post.timers().now(), Reason.NO_HOLDER, detail));
    }

    @Override
    protected void abandon() {
      giveUp(this, Long.MAX_VALUE, Reason.STOPPED, "node " + post.node() + " has closed");
    }
  }
}
