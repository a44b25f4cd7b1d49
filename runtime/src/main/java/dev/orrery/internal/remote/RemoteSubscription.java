package dev.orrery.internal.remote;

import dev.orrery.Reason;
import dev.orrery.internal.address.Bytes;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.network.Network;
import dev.orrery.internal.stream.Demand;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subscriber's end of a stream from another node. Items wait here as bytes. Any thread may
 * leave news; whoever raises {@code work} from zero starts the one virtual thread that decodes,
 * signals the subscriber and writes to the origin.
 */
final class RemoteSubscription<T> implements Flow.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger("dev.orrery.Node");

  /** The source's own end, which comes after its items. */
  private record End(@Nullable Failure failure) {}

  final long id;

  /** What it holds of the shared buffer, which {@link StreamSubscriptions} keeps. */
  long window;

  private final StreamSubscriptions table;
  private final RemotePublisher<T> stream;
  private final int readAhead;
  private final Network network;
  private final Executor callbacks;
  private final LogLimit logLimit;
  private final Queue<byte[]> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicLong requested = new AtomicLong();

  /** Held from the start, so that nothing overlaps {@code onSubscribe}. */
  private final AtomicInteger work = new AtomicInteger(1);

  private volatile @Nullable End end;
  private volatile @Nullable Supplier<Throwable> broken;
  private volatile boolean cancelled;

  // Only for the thread that signals.
  private Flow.@Nullable Subscriber<? super T> subscriber;
  private @Nullable Credit given;
  private long itemsRead;
  private long bytesRead;
  private long renewAtBytes;
  private boolean whole;

  RemoteSubscription(
      StreamSubscriptions table,
      long id,
      RemotePublisher<T> stream,
      Flow.Subscriber<? super T> subscriber,
      int readAhead,
      Network network,
      Executor callbacks,
      LogLimit logLimit) {
    this.table = table;
    this.id = id;
    this.stream = stream;
    this.subscriber = subscriber;
    this.readAhead = readAhead;
    this.network = network;
    this.callbacks = callbacks;
    this.logLimit = logLimit;
  }

  NodeId origin() {
    return stream.origin();
  }

  void start() {
    try {
      if (subscriber != null) {
        subscriber.onSubscribe(this);
      }
    } catch (Throwable e) {
      threw(e);
    }
    callbacks.execute(this::drain);
  }

  @Override
  public void request(long items) {
    if (items > 0) {
      requested.accumulateAndGet(items, Demand::add);
    } else {
      broken = () -> Demand.notPositive(items);
    }
    wake();
  }

  @Override
  public void cancel() {
    cancelled = true;
    wake();
  }

  void arrived(byte[] item) {
    if (broken == null) {
      waiting.add(item);
      wake();
    }
  }

  void ended(@Nullable Failure failure) {
    if (broken == null) {
      end = new End(failure);
      wake();
    }
  }

  /** Fails the subscriber without waiting for its demand, unless the whole stream has arrived. */
  void broke(Failure why) {
    if (end == null) {
      broken = () -> why.toException("The " + stream);
      wake();
    }
  }

  private void wake() {
    if (work.getAndIncrement() == 0) {
      callbacks.execute(this::drain);
    }
  }

  private void drain() {
    for (int seen = 1; seen != 0; seen = work.addAndGet(-seen)) {
      try {
        while (subscriber != null && step(subscriber)) {}
      } catch (Throwable e) {
        threw(e);
      }
      if (subscriber == null) {
        waiting.clear();
      }
    }
  }

  /** Gives one signal, and says whether there may be more to do. */
  private boolean step(Flow.Subscriber<? super T> to) {
    Supplier<Throwable> breakage = broken;
    if (cancelled) {
      release();
      return false;
    } else if (breakage != null) {
      release();
      to.onError(breakage.get());
      return false;
    }
    // Read before the queue, so that no item before the end is missed.
    End last = end;
    long wanted = requested.get();
    if (last == null) {
      renewCredit(wanted);
    } else if (!whole) {
      whole = true;
      table.hold(this, waiting.stream().mapToLong(Credit::cost).sum());
    }
    byte[] next = itemsRead < wanted ? waiting.poll() : null;
    if (next != null) {
      give(to, next);
    } else if (last != null && waiting.isEmpty()) {
      release();
      if (last.failure == null) {
        to.onComplete();
      } else {
        to.onError(last.failure.toException("The " + stream));
      }
    }
    return next != null;
  }

  private void give(Flow.Subscriber<? super T> to, byte[] bytes) {
    itemsRead++;
    bytesRead += Credit.cost(bytes);
    T item;
    try {
      item = stream.items().decode(bytes);
    } catch (CodecException e) {
      Failure why = new Failure(Reason.UNDECODABLE, true, String.valueOf(e.getMessage()));
      broken = () -> why.toException("The " + stream);
      return;
    }
    to.onNext(item);
  }

  /** Subscribes, and then writes again whenever half of either allowance is used. */
  private void renewCredit(long wanted) {
    Credit before = given;
    long items = Demand.add(wanted, readAhead);
    boolean needsBytes = before == null || bytesRead >= renewAtBytes;
    if (before != null && !needsBytes && items - before.items() <= readAhead / 2) {
      return;
    }
    long bytes = before == null ? 0 : before.bytes();
    if (needsBytes) {
      long size = table.nextWindow(this);
      bytes = Math.max(bytes, bytesRead + size);
      renewAtBytes = bytes - size / 2;
    }
    Credit next = new Credit(items, bytes);
    given = next;
    if (before == null) {
      send(Kind.STREAM_SUBSCRIBE, next.writeTo(new Bytes().putLong(stream.id())));
    } else {
      send(Kind.STREAM_CREDIT, next.writeTo(new Bytes()));
    }
  }

  private void release() {
    if (subscriber == null) {
      return;
    }
    subscriber = null;
    table.remove(this);
    // Also after a link's end, since the subscription may have gone out in the next epoch.
    if (given != null && end == null) {
      network.send(origin(), new Outgoing(Kind.STREAM_CANCEL, id));
    }
  }

  private void send(byte kind, Bytes head) {
    network.send(
        origin(),
        new Outgoing(kind, id, head.toArray(), Outgoing.NOTHING) {
          @Override
          public void lost(Reason reason, boolean mayHaveArrived, String detail) {
            broke(new Failure(reason, true, detail));
          }
        });
  }

  private void threw(Throwable e) {
    Throwable thrown = UserCode.contained(e);
    release();
    String text = "The subscriber of " + stream + " threw, so it is cancelled";
    UserCode.logError(logLimit, RemoteSubscription.class, LOG, text, thrown);
  }
}
