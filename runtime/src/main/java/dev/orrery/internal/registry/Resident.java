package dev.orrery.internal.registry;

import dev.orrery.internal.message.Target;
import java.util.concurrent.CompletionStage;

/** A target with a backlog of its own, which the node drains and stops. For any thread. */
public interface Resident<M> extends Target<M> {
  @Override
  String label();

  int backlog();

  /** How many messages it has taken; it wraps. */
  int taken();

  /** Whether it is handling messages, or about to. */
  boolean isBusy();

  /** Asks it to end after the current message. */
  void stop();

  /** It did not end in time: reports what is left, without waiting for it. */
  void abandon();

  /** A stage that completes, on a virtual thread, when it has ended. */
  default CompletionStage<Void> whenStopped() {
    return messaging().whenStopped(this);
  }
}
