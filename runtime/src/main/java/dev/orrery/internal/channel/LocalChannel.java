package dev.orrery.internal.channel;

import static java.util.Objects.requireNonNull;

import dev.orrery.Channel;
import dev.orrery.Dispatcher;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Registration;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.AddressedTarget;
import dev.orrery.internal.message.Caller;
import dev.orrery.internal.message.Letter;
import dev.orrery.internal.message.Messaging;
import dev.orrery.internal.message.Senders;
import dev.orrery.internal.message.Watchers;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue whose readers take one message at a time, so that none holds a backlog which another
 * could be working on. A writer wakes the reader that has waited longest.
 */
public final class LocalChannel<M> extends AddressedTarget<M> implements Channel<M>, Resident<M> {
  private final String name;
  private final int capacity;
  private final Registry.Slot slot;
  private final Names names;
  private final Channels channels;
  private final Senders senders = new Senders();
  private final Watchers watchers = new Watchers();

  // Guarded by the queue.
  private final ArrayDeque<Envelope> queue = new ArrayDeque<>();
  private final Set<Reader<M>> readers = new HashSet<>();
  private final ArrayDeque<Reader<M>> waiting = new ArrayDeque<>();
  private int taken;
  private boolean closed;
  private boolean drained;

  LocalChannel(
      Messaging messaging,
      Key<M> key,
      int capacity,
      Registry.Slot slot,
      Names names,
      Channels channels) {
    super(messaging, new Address.Fixed(messaging.node(), slot.id()), key.protocol());
    name = key.name();
    this.capacity = capacity;
    this.slot = slot;
    this.names = names;
    this.channels = channels;
  }

  @Override
  public void deliver(Envelope envelope) {
    Caller sender = Letter.sender(envelope);
    Reason refusal = null;
    Reader<M> woken = null;
    synchronized (queue) {
      if (closed) {
        refusal = Reason.STOPPED;
      } else if (queue.size() >= capacity && sender == null) {
        refusal = Reason.MAILBOX_FULL;
      } else {
        queue.add(envelope);
        woken = waiting.poll();
        if (sender != null && queue.size() > capacity) {
          senders.expect();
          senders.add(sender, taken + queue.size() - capacity);
          sender = null;
        }
      }
    }
    if (refusal != null) {
      String why = " holds its capacity of " + capacity + "; use send to wait for room";
      refuse(envelope, refusal, label() + (refusal == Reason.STOPPED ? " is closed" : why));
    } else if (sender != null) {
      sender.admit();
    }
    if (woken != null) {
      woken.wake();
    }
  }

  @Override
  public Registration read(Dispatcher dispatcher, Consumer<? super M> handler) {
    requireNonNull(handler, "reader");
    Reader<M> reader;
    synchronized (queue) {
      if (drained) {
        return () -> {};
      }
      reader = channels.newReader(this, dispatcher, handler);
      readers.add(reader);
    }
    reader.wake();
    return () -> dismiss(reader);
  }

  /** A reader's next message. With none, it now waits or has left, and its turn must end. */
  @Nullable Envelope take(Reader<M> reader) {
    Envelope next;
    Reader<M> successor = null;
    int takenNow;
    synchronized (queue) {
      next = reader.dismissed ? null : queue.poll();
      if (next != null) {
        taken++;
      } else if (reader.dismissed || closed) {
        readers.remove(reader);
        reader.release();
        // It may have been woken for a message that it will not take.
        successor = queue.isEmpty() ? null : waiting.poll();
      } else {
        waiting.add(reader);
      }
      takenNow = taken;
    }
    if (successor != null) {
      successor.wake();
    }
    if (next == null) {
      endIfDrained();
    } else {
      senders.admit(takenNow);
    }
    return next;
  }

  private void dismiss(Reader<M> reader) {
    boolean wasWaiting;
    synchronized (queue) {
      reader.dismissed = true;
      wasWaiting = waiting.remove(reader);
    }
    if (wasWaiting) {
      reader.wake();
    }
  }

  @Override
  public void close() {
    List<Reader<M>> idle;
    synchronized (queue) {
      if (closed) {
        return;
      }
      closed = true;
      idle = List.copyOf(waiting);
      waiting.clear();
    }
    names.release(name, (Address.Fixed) address());
    idle.forEach(Reader::wake);
    endIfDrained();
  }

  private void endIfDrained() {
    synchronized (queue) {
      if (drained || !closed || !queue.isEmpty() || !readers.isEmpty()) {
        return;
      }
      drained = true;
    }
    slot.remove();
    watchers.stopped();
  }

  @Override
  public void stop() {
    close();
    List<Envelope> left;
    synchronized (queue) {
      left = List.copyOf(queue);
      queue.clear();
    }
    left.forEach(envelope -> refuse(envelope, Reason.STOPPED, label() + " was stopped"));
    endIfDrained();
  }

  @Override
  public void abandon() {
    stop();
  }

  @Override
  public CompletionStage<Void> drained() {
    return whenStopped();
  }

  @Override
  public Registration watch(Consumer<Reason> watcher) {
    return watchers.add(watcher);
  }

  @Override
  public int backlog() {
    synchronized (queue) {
      return queue.size();
    }
  }

  @Override
  public int taken() {
    synchronized (queue) {
      return taken;
    }
  }

  @Override
  public boolean isBusy() {
    synchronized (queue) {
      return waiting.size() < readers.size();
    }
  }

  public String name() {
    return name;
  }

  @Override
  public String label() {
    return "channel " + name + " (" + this + ")";
  }
}
