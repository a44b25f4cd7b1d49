package dev.orrery.internal.message;

import static java.util.Objects.requireNonNull;

import dev.orrery.Node;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.internal.address.NodeId;
import dev.orrery.internal.dispatch.Activity;
import dev.orrery.internal.dispatch.Callbacks;
import dev.orrery.internal.dispatch.Machine;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.dispatch.Wait;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.timer.Timers;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The four ways of sending, for all the handles of one node. For any thread. */
public final class Messaging {
  private static final CompletionStage<Void> ADMITTED = CompletableFuture.completedStage(null);

  /** Waking a parked thread takes tens of microseconds, and a local answer about one. */
  private static final int SPINS = 256;

  // For each call, which cannot spare the room for its own references.
  final Timers timers;
  final Callbacks callbacks;
  final DeadLetters deadLetters;
  final CallCounts callCounts = new CallCounts();
  final Duration callTimeout;

  private final Node owner;
  private final NodeId node;
  private final Activity activity;
  private final Instruments instruments;

  public Messaging(
      Node owner,
      NodeId node,
      Duration callTimeout,
      Timers timers,
      Activity activity,
      Callbacks callbacks,
      DeadLetters deadLetters,
      Instruments instruments) {
    this.owner = owner;
    this.node = node;
    this.callTimeout = callTimeout;
    this.timers = timers;
    this.activity = activity;
    this.callbacks = callbacks;
    this.deadLetters = deadLetters;
    this.instruments = instruments;
  }

  public Node owner() {
    return owner;
  }

  public NodeId node() {
    return node;
  }

  public Instruments instruments() {
    return instruments;
  }

  public CallCounts callCounts() {
    return callCounts;
  }

  /** A stage that completes, on a virtual thread, when the target has stopped. */
  public CompletionStage<Void> whenStopped(Target<?> target) {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    target.watch(reason -> callbacks.run(() -> stopped.complete(null)));
    return stopped;
  }

  <M> void tell(Target<M> target, M message) {
    deliver(target, new Envelope(requireNonNull(message, "message")));
  }

  <M> CompletionStage<Void> send(Target<M> target, M message, @Nullable Duration timeout) {
    Call<Void> call =
        new Call<>(target, false, timeout == null ? Long.MAX_VALUE : Timers.nanos(timeout));
    Letter letter = new Letter(requireNonNull(message, "message"));
    deliver(target, letter.sentBy(call));
    if (call.isAdmitted()) {
      return ADMITTED;
    }
    if (timeout != null) {
      call.startTimeout();
    }
    return CallStage.of(call);
  }

  <M, R> CompletionStage<R> ask(
      Target<M> target, Function<Reply<R>, ? extends M> request, Duration timeout) {
    Call<R> call = new Call<>(target, true, Timers.nanos(timeout));
    CallStage<R> stage = CallStage.of(call);
    deliver(target, letter(target, request, call).askedBy(call, null));
    call.startTimeout();
    return stage;
  }

  <M, R> R call(Target<M> target, Function<Reply<R>, ? extends M> request, Duration timeout) {
    Turn turn = Turn.current();
    if (turn == null ? Context.isOnEventLoopThread() : turn.kind() == Turn.Kind.BRIEF) {
      throw new IllegalStateException(
          ("A call to %s would block %s, a worker or event loop. Use ask, with context.pipe in a"
                  + " service, or run the service on Dispatcher.sequential().")
              .formatted(target, Thread.currentThread().getName()));
    }
    Call<R> call = new Call<>(target, true, Timers.nanos(timeout));
    deliver(target, letter(target, request, call).askedBy(call, chain(turn, call)));
    if (turn == null) {
      spin(call);
    } else if (!turn.carriesBaton() && turn.spinning().isDue()) {
      turn.spinning().note(spin(call));
    }
    if (!call.isDone()) {
      call.startTimeout();
      if (turn == null) {
        awaitOutside(call, timeout);
      } else {
        Wait wait = turn.newWait();
        call.whenDone(wait);
        if (!turn.await(wait, call)) {
          Failure stopped = new Failure(Reason.STOPPED, true, "the caller has lost its lease");
          call.abort(stopped);
          throw stopped.toException("The " + call);
        }
      }
      if (!call.isDone()) {
        call.abort(new Failure(Reason.STOPPED, true, "the caller was stopped or interrupted"));
      }
    }
    return call.result();
  }

  /** Says whether the call has ended. */
  private static boolean spin(Call<?> call) {
    for (int i = 0; i < SPINS && !call.isDone(); i++) {
      Thread.onSpinWait();
    }
    return call.isDone();
  }

  private <M, R> Letter letter(
      Target<M> target, Function<Reply<R>, ? extends M> request, Call<R> call) {
    Letter letter = new Letter(requireNonNull(request.apply(call), "The request returned null"));
    call.request = letter.message().getClass();
    callCounts.started.increment();
    Observer observer = instruments.observer();
    if (observer != null) {
      call.timing = observer.calling(target);
    }
    return letter;
  }

  private void deliver(Target<?> target, Envelope envelope) {
    if (!instruments.isTraced(envelope, target)) {
      target.deliver(envelope);
    }
  }

  private static @Nullable Chain chain(@Nullable Turn turn, Call<?> call) {
    if (turn == null || !(turn.job() instanceof Chain.Link service)) {
      return null;
    }
    Chain outer = null;
    // A handler that has already answered keeps nobody waiting.
    if (turn.work() instanceof Letter letter) {
      Caller caller = letter.caller();
      outer = caller == null || caller.isDone() ? null : letter.chain();
    }
    return service.extend(outer, call);
  }

  /**
   * It also watches real time, since on manual time this may be the thread that moves the clock.
   */
  private void awaitOutside(Call<?> call, Duration timeout) {
    Thread thread = Thread.currentThread();
    Machine machine = activity.machine();
    call.whenDone(() -> machine.unpark(thread));
    boolean manualTime = activity.isCounting();
    long deadline = System.nanoTime() + Timers.nanos(timeout);
    while (!call.isDone() && !thread.isInterrupted()) {
      if (!manualTime) {
        machine.park(call, Machine.FOREVER);
      } else if (deadline - System.nanoTime() > 0) {
        machine.park(call, deadline - System.nanoTime());
      } else {
        call.expire();
      }
    }
  }
}
