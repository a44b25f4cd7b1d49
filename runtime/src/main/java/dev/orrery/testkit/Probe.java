package dev.orrery.testkit;

import dev.orrery.Handle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for a service and keeps what it is sent, for a test to examine in order. The methods
 * that examine are for the test's own threads; they throw {@link AssertionError} when the
 * expectation fails or the thread is interrupted, and never move the node's clock.
 *
 * @param <M> the protocol
 */
public final class Probe<M> {
  private final TestNode node;
  private final Handle<M> handle;
  private final BlockingQueue<M> received;
  private final Duration patience;

  Probe(TestNode node, Handle<M> handle, BlockingQueue<M> received, Duration patience) {
    this.node = node;
    this.handle = handle;
    this.received = received;
    this.patience = patience;
  }

  /** The handle to give to the service under test. It is an ordinary service's, for any thread. */
  public Handle<M> handle() {
    return handle;
  }

  /** Takes the next message, waiting in real time for at most {@code orrery.testkit.patience}. */
  public M next() {
    M message;
    try {
      message = received.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while " + this + " waited for a message", e);
    }
    if (message == null) {
      throw new AssertionError(
          "%s got no message in %d ms (orrery.testkit.patience). Timers fire only in advance()."
              .formatted(this, patience.toMillis()));
    }
    return message;
  }

  /** As {@link #next()}, and fails unless the message is of that type. */
  public <T extends M> T expect(Class<T> type) {
    M message = next();
    if (!type.isInstance(message)) {
      throw new AssertionError(
          this + " expected the type " + type.getSimpleName() + " but got " + message);
    }
    return type.cast(message);
  }

  /** Waits until the node is idle, and fails if a message has come. */
  public void expectNone() {
    List<M> messages = drain();
    if (!messages.isEmpty()) {
      throw new AssertionError(this + " expected no message but got " + messages);
    }
  }

  /** Waits until the node is idle, and takes all the messages that have come, oldest first. */
  public List<M> drain() {
    node.awaitIdle();
    List<M> messages = new ArrayList<>();
    received.drainTo(messages);
    return List.copyOf(messages);
  }

  @Override
  public String toString() {
    return "Probe " + handle;
  }
}
