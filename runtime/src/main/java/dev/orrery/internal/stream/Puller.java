package dev.orrery.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.dispatch.UserCode;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Takes a publisher's items while it has room. It asks for one at a time, since nothing says how
 * large the next will be; so a bound in bytes is passed by one item at most.
 *
 * <p>The publisher is the application's code. It is called from the executor or from its own
 * signals, and by one thread at a time: whichever raises {@code work} from zero.
 */
public abstract class Puller<T> implements Flow.Subscriber<T> {
  private final Executor callbacks;
  private final AtomicInteger work = new AtomicInteger();
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile Flow.@Nullable Subscription subscription;
  private volatile boolean asked;
  private volatile boolean cancelling;

  protected Puller(Executor callbacks) {
    this.callbacks = callbacks;
  }

  /** Whether to ask for another item. Call {@link #wake} when that turns true. */
  protected abstract boolean hasRoom();

  protected abstract void take(T item);

  /** The publisher has completed or failed. Called once, and not after {@link #cancel}. */
  protected abstract void end(@Nullable Throwable failure);

  /** Subscribes, on another thread. */
  public final void start(Flow.Publisher<? extends T> source) {
    callbacks.execute(
        () -> {
          try {
            source.subscribe(this);
          } catch (Throwable e) {
            fail(UserCode.contained(e));
          }
        });
  }

  /** For any thread; runs none of the publisher's code there. */
  public final void wake() {
    if (work.getAndIncrement() == 0) {
      callbacks.execute(this::pull);
    }
  }

  /** As {@link #wake}. Says whether this is what ended the stream. */
  public final boolean cancel() {
    boolean first = ended.compareAndSet(false, true);
    if (first) {
      cancelling = true;
      wake();
    }
    return first;
  }

  @Override
  public final void onSubscribe(Flow.Subscription given) {
    requireNonNull(given, "subscription");
    if (subscription != null) {
      given.cancel();
    } else {
      subscription = given;
      pullHere();
    }
  }

  @Override
  public final void onNext(T item) {
    if (item == null) {
      NullPointerException broken = new NullPointerException("A stream's item cannot be null");
      fail(broken);
      throw broken;
    }
    if (ended.get()) {
      return;
    }
    if (!asked) {
      fail(new IllegalStateException("The publisher gave an item that was not requested"));
      return;
    }
    try {
      take(item);
    } catch (Throwable e) {
      // Thrown at the publisher, it would end the stream with no word to the other side.
      fail(UserCode.contained(e));
    }
    asked = false;
    pullHere();
  }

  @Override
  public final void onError(Throwable failure) {
    finish(requireNonNull(failure, "failure"));
  }

  @Override
  public final void onComplete() {
    finish(null);
  }

  private void finish(@Nullable Throwable failure) {
    if (ended.compareAndSet(false, true)) {
      end(failure);
    }
  }

  private void fail(Throwable failure) {
    if (cancel()) {
      end(failure);
    }
  }

  private void pullHere() {
    if (work.getAndIncrement() == 0) {
      pull();
    }
  }

  private void pull() {
    for (int seen = 1; seen != 0; seen = work.addAndGet(-seen)) {
      try {
        step();
      } catch (Throwable e) {
        fail(UserCode.contained(e));
      }
    }
  }

  private void step() {
    Flow.Subscription source = subscription;
    if (source == null) {
      return;
    }
    if (cancelling) {
      cancelling = false;
      source.cancel();
    } else if (!asked && !ended.get() && hasRoom()) {
      asked = true;
      source.request(1);
    }
  }
}
