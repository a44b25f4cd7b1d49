package dev.orrery.internal.message;

import static java.util.Objects.requireNonNull;

import dev.orrery.Handle;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.mailbox.Envelope;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every handle is a target. All four ways of sending end in {@link #deliver}, which is why they
 * keep their order.
 */
public interface Target<M> extends Handle<M>, Destination {
  Messaging messaging();

  Address address();

  Class<M> protocol();

  /**
   * Takes an envelope that is in no mailbox, or {@linkplain #refuse refuses} it. For any thread; it
   * never blocks, and a target on this node runs no user code here.
   */
  void deliver(Envelope envelope);

  /** The target behind a handle. */
  static <M> Target<M> of(Handle<M> handle) {
    if (requireNonNull(handle, "handle") instanceof Target<M> target) {
      return target;
    }
    throw new IllegalArgumentException(
        "Only a node makes handles, and this is a " + handle.getClass().getName());
  }

  /** Makes a dead letter of an envelope that was meant for this target, and fails its call. */
  default void refuse(Envelope envelope, Reason reason, String detail) {
    messaging().deadLetters.report(envelope, this, reason, false, detail);
  }

  default void refuse(Envelope envelope, Failure why) {
    messaging().deadLetters.report(envelope, this, why);
  }

  /** For people: its address, with its name or type if that is known. */
  default String label() {
    return toString();
  }

  /** As {@link #label}, for where a letter with that key was going. */
  default String labelFor(@Nullable String key) {
    return label();
  }

  /** What to add to the error of a call that timed out. */
  default String timeoutHint() {
    return "";
  }

  @Override
  default void forward(Envelope envelope, Class<?> sentAs) {
    if (protocol().isInstance(envelope.message())) {
      deliver(envelope);
    } else {
      String detail = "it speaks " + protocol().getName() + ", not " + sentAs.getName();
      refuse(envelope, Reason.UNDECODABLE, detail);
    }
  }

  @Override
  default void tell(M message) {
    messaging().tell(this, message);
  }

  @Override
  default CompletionStage<Void> send(M message) {
    return messaging().send(this, message, null);
  }

  @Override
  default CompletionStage<Void> send(M message, Duration timeout) {
    return messaging().send(this, message, requireNonNull(timeout, "timeout"));
  }

  @Override
  default <R> CompletionStage<R> ask(Function<Reply<R>, ? extends M> request) {
    return ask(request, messaging().callTimeout);
  }

  @Override
  default <R> CompletionStage<R> ask(Function<Reply<R>, ? extends M> request, Duration timeout) {
    return messaging().ask(this, request, requireNonNull(timeout, "timeout"));
  }

  @Override
  default <R> R call(Function<Reply<R>, ? extends M> request) {
    return call(request, messaging().callTimeout);
  }

  @Override
  default <R> R call(Function<Reply<R>, ? extends M> request, Duration timeout) {
    return messaging().call(this, request, requireNonNull(timeout, "timeout"));
  }
}
