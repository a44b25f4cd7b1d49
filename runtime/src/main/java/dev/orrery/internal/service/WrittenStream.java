package dev.orrery.internal.service;

import static java.util.Objects.requireNonNull;

import dev.orrery.StreamWriter;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.UserCode;
import dev.orrery.internal.limit.LogLimit;
import dev.orrery.internal.message.Failure;
import dev.orrery.internal.stream.Demand;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A publisher whose items come from a fork of a service. The fork waits for the one subscriber, and
 * then runs the application's loop, pausing it whenever there is no demand.
 */
final class WrittenStream<T> extends Timer implements Flow.Publisher<T>, Flow.Subscription {
  private final Cell<?> cell;
  private final Timers timers;
  private final Duration timeout;
  private final AtomicBoolean taken = new AtomicBoolean();
  private final AtomicLong requested = new AtomicLong();

  /** True once {@code onSubscribe} has returned; false if nobody came in time. */
  private final CompletableFuture<Boolean> subscribed = new CompletableFuture<>();

  /** Completes when the fork has ended, with the stream's failure if it has one. */
  private final CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();

  /** Null again once it has cancelled. */
  private volatile Flow.@Nullable Subscriber<? super T> subscriber;

  private volatile @Nullable CompletableFuture<Boolean> waiter;
  private volatile @Nullable Throwable failure;
  private long written;

  WrittenStream(Cell<?> cell, Timers timers, Duration timeout) {
    this.cell = cell;
    this.timers = timers;
    this.timeout = timeout;
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // What a subscriber throws at the end changes nothing.
  void start(Tasks tasks, Turn starter, StreamWriter<T> writer) {
    var ended = cell.setup.spawner().waits().fork(cell, tasks, starter, () -> run(writer));
    timers.start(this, timers.now() + Timers.nanos(timeout), cell.id());
    subscribed.thenRun(() -> timers.cancel(this));
    ended.whenComplete(
        (ran, thrown) -> {
          timers.cancel(this);
          Throwable why = failure;
          outcome.complete(why == null && thrown != null ? Waits.stopped(cell, "A stream") : why);
        });
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // As above.
  public void subscribe(Flow.Subscriber<? super T> given) {
    requireNonNull(given, "subscriber");
    if (!taken.compareAndSet(false, true)) {
      given.onSubscribe(new WrittenStream<T>(cell, timers, timeout));
      given.onError(Failure.STREAM_GONE.toException("The " + this));
      return;
    }
    subscriber = given;
    try {
      given.onSubscribe(this);
    } catch (RuntimeException | Error e) {
      cancel();
      throw e;
    } finally {
      subscribed.complete(true);
    }
    outcome.thenAccept(this::signalEnd);
  }

  @Override
  public void request(long items) {
    if (items > 0) {
      requested.accumulateAndGet(items, Demand::add);
    } else {
      failure = Demand.notPositive(items);
    }
    wakeWriter();
  }

  @Override
  public void cancel() {
    subscriber = null;
    wakeWriter();
  }

  @Override
  protected void expire() {
    if (taken.compareAndSet(false, true)) {
      subscribed.complete(false);
    }
  }

  @Override
  public String toString() {
    return "stream of " + cell.label();
  }

  private boolean run(StreamWriter<T> writer) throws Exception {
    Turn turn = requireNonNull(Turn.current());
    try {
      if (Waits.await(cell, turn, subscribed) && isWanted()) {
        writer.write(item -> write(turn, item));
      }
    } catch (Exception | Error e) {
      if (e instanceof CancellationException && !isWanted()) {
        return false;
      }
      if (!turn.isCancelled() && failure == null) {
        failure = Failure.thrown(e).toException("The " + this);
      }
      throw e;
    }
    if (turn.isCancelled()) {
      // The loop may have swallowed its stop, and what it wrote must not pass for the whole.
      throw Waits.stopped(cell, "A stream");
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // A turn is itself alone.
  private void write(Turn turn, T item) {
    requireNonNull(item, "A stream's item cannot be null");
    if (Turn.current() != turn) {
      throw new IllegalStateException("Only its own loop may write to the " + this);
    }
    Waits.letOthersRun(cell, turn, "A stream");
    while (mustWait()) {
      CompletableFuture<Boolean> news = new CompletableFuture<>();
      waiter = news;
      // Demand that came before the line above has woken nobody.
      if (mustWait()) {
        var unused = Waits.await(cell, turn, news);
      }
      waiter = null;
    }
    Flow.Subscriber<? super T> to = subscriber;
    if (to == null || failure != null) {
      throw new CancellationException("The subscriber has cancelled the " + this);
    }
    written++;
    try {
      to.onNext(item);
    } catch (RuntimeException | Error e) {
      cancel();
      String text = "The subscriber of its stream threw, so it is cancelled";
      LogLimit limit = cell.setup.spawner().logLimit();
      UserCode.logError(
          limit, WrittenStream.class, new ServiceLog(cell), text, UserCode.contained(e));
    }
  }

  private boolean isWanted() {
    return subscriber != null && failure == null;
  }

  private boolean mustWait() {
    return written == requested.get() && isWanted();
  }

  private void wakeWriter() {
    CompletableFuture<Boolean> news = waiter;
    if (news != null) {
      news.complete(true);
    }
  }

  private void signalEnd(@Nullable Throwable why) {
    Flow.Subscriber<? super T> to = subscriber;
    subscriber = null;
    if (to != null && why == null) {
      to.onComplete();
    } else if (to != null) {
      to.onError(why);
    }
  }
}
