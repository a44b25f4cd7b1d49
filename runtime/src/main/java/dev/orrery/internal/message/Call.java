package dev.orrery.internal.message;

import static java.util.Objects.requireNonNull;

import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.internal.codec.CodecException;
import dev.orrery.internal.codec.NoAnswer;
import dev.orrery.internal.codec.WireType;
import dev.orrery.internal.limit.Health;
import dev.orrery.internal.lock.Fields;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.timer.Timer;
import dev.orrery.internal.timer.Timers;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An ask, call or send that has not ended: its reply, its timeout and its outcome in one object.
 * One that stays on this node is in no table. For any thread.
 */
public final class Call<R> extends Timer implements Reply<R>, Caller {
  private static final Object ADMITTED = new Object();
  private static final VarHandle OUTCOME =
      Fields.find(MethodHandles.lookup(), "outcome", Object.class);
  private static final VarHandle LISTENER =
      Fields.find(MethodHandles.lookup(), "listener", Runnable.class);

  /** A call's entry in the table of those that other nodes can answer. */
  public interface Export {
    void remove();
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record EncodedAnswer(byte[] bytes, WireType<?> type) {}

  private final Target<?> target;
  private final boolean wantsAnswer;

  /** The answer, an {@link EncodedAnswer}, a {@link Failure} or {@link #ADMITTED}. */
  private volatile @Nullable Object outcome;

  private volatile @Nullable Runnable listener;
  private final long timeoutNanos;
  private long deadline;

  /** The class of the message that holds this reply, once that is made. */
  Class<?> request = Object.class;

  private volatile @Nullable String delay;
  private volatile boolean timerStarted;
  private volatile @Nullable Export export;

  /** Set before the request is delivered, if this call is one of those that are timed. */
  @Nullable Runnable timing;

  Call(Target<?> target, boolean wantsAnswer, long timeoutNanos) {
    this.timeoutNanos = timeoutNanos;
    this.target = target;
    this.wantsAnswer = wantsAnswer;
  }

  public Target<?> target() {
    return target;
  }

  @Override
  public void complete(R answer) {
    Object given = answer == null && NoAnswer.mayAnswer(request) ? NoAnswer.TYPE : answer;
    if (!end(requireNonNull(given, "An answer cannot be null: use Optional"))) {
      reportLate(given);
    }
  }

  @Override
  public void fail(Throwable exception) {
    if (!end(Failure.thrown(exception))) {
      reportLate(exception);
    }
  }

  /** Takes an answer from another node, for the caller to decode; false if it came too late. */
  public boolean completeEncoded(byte[] bytes, WireType<?> type) {
    return end(new EncodedAnswer(bytes, type));
  }

  @Override
  public void admit() {
    end(ADMITTED);
  }

  @Override
  public void abort(Failure failure) {
    end(failure);
  }

  @Override
  public boolean isDone() {
    return outcome != null;
  }

  @Override
  public boolean endsBy(long time) {
    return outcome instanceof Failure || (timerStarted && deadline <= time);
  }

  @Override
  public void delayedBy(String cause) {
    delay = cause;
  }

  /** How long its caller will yet wait. */
  public long nanosLeft() {
    return timerStarted ? deadline - messaging().timers.now() : timeoutNanos;
  }

  /** This call's table entry, made on first use and removed when the call ends. */
  public synchronized Export export(Supplier<Export> entry) {
    Export made = export;
    if (made == null) {
      made = entry.get();
      export = made;
      if (isDone()) {
        made.remove();
      }
    }
    return made;
  }

  @Override
  public String toString() {
    return (wantsAnswer ? "call to " : "send to ") + target;
  }

  @Override
  protected void expire() {
    String what = wantsAnswer ? "no answer" : "no room";
    String cause = delay;
    String hint = cause != null ? "; " + cause : target.timeoutHint();
    String detail = what + " within " + timeoutNanos / 1_000_000 + " ms" + hint;
    end(new Failure(Reason.TIMEOUT, true, detail));
  }

  @Override
  protected void abandon() {
    end(new Failure(Reason.STOPPED, true, "node " + target.messaging().node() + " has closed"));
  }

  void startTimeout() {
    if (!isDone()) {
      Timers timers = target.messaging().timers;
      deadline = timers.now() + timeoutNanos;
      timers.start(this, deadline, Thread.currentThread().threadId());
      timerStarted = true;
      // An end before this line has left the timer running.
      if (isDone()) {
        timers.cancel(this);
      }
    }
  }

  /** Sets the one listener, which runs on the thread that ends the call, or now. */
  void whenDone(Runnable action) {
    listener = action;
    if (isDone()) {
      runListener();
    }
  }

  /** Whether {@link #result}, once the call has ended, neither decodes nor throws. */
  boolean hasPlainResult() {
    return !(outcome instanceof EncodedAnswer || outcome instanceof Failure);
  }

  boolean isAdmitted() {
    return outcome == ADMITTED;
  }

  public Messaging messaging() {
    return target.messaging();
  }

  /** The outcome of a call that has ended. It may decode, so it is not for a link's thread. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Only an R completes it; a send's R is Void.
  R result() {
    Object result = outcome instanceof EncodedAnswer ? decode() : outcome;
    if (result instanceof Failure failure) {
      throw failure.toException("The " + this);
    }
    return result == ADMITTED || result == NoAnswer.TYPE ? null : (R) result;
  }

  /** Once, though both a stage and a pipe may ask. */
  private synchronized @Nullable Object decode() {
    if (outcome instanceof EncodedAnswer answer) {
      try {
        outcome = answer.type.decode(answer.bytes);
      } catch (CodecException e) {
        String detail = "its answer cannot be read: " + e.getMessage();
        messaging().deadLetters.reportUnread("the " + this, Reason.UNDECODABLE, detail);
        outcome = new Failure(Reason.UNDECODABLE, true, detail, e);
      }
    }
    return outcome;
  }

  private boolean end(Object result) {
    if (!OUTCOME.compareAndSet(this, (Object) null, result)) {
      return false;
    }
    if (timerStarted) {
      messaging().timers.cancel(this);
    }
    Export entry = export;
    if (entry != null) {
      entry.remove();
    }
    if (wantsAnswer) {
      CallCounts counts = messaging().callCounts;
      (result instanceof Failure ? counts.failed : counts.answered).increment();
      if (timing != null) {
        timing.run();
      }
    }
    runListener();
    return true;
  }

  private void runListener() {
    Runnable action =
        listener == null ? null : (Runnable) LISTENER.getAndSet(this, (Runnable) null);
    while (action != null) {
      try {
        action.run();
        return;
      } catch (OutOfMemoryError e) {
        // The call has ended, so nothing else would ever tell its caller.
        Health.awaitMemory();
      }
    }
  }

  /** Makes a dead letter of an answer that will not reach the caller. */
  public void reportLost(Object answer, Failure why) {
    messaging().deadLetters.report(new Envelope(answer), "the " + this, why);
  }

  private void reportLate(Object answer) {
    reportLost(answer, new Failure(Reason.LATE_REPLY, false, "it had ended"));
  }
}
