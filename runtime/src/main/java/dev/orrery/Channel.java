package dev.orrery;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * A mailbox with no owner and any number of competing readers: each message goes to exactly one.
 * Writers use it as any other handle, from any node. Any thread may call these methods.
 *
 * @param <M> the protocol
 */
public interface Channel<M> extends Handle<M>, AutoCloseable {
  /**
   * Adds a reader, which gets one message at a time on that dispatcher until the registration is
   * closed. If it throws, that message becomes a dead letter and it goes on with the next.
   */
  Registration read(Dispatcher dispatcher, Consumer<? super M> reader);

  /** How many messages wait for a reader. */
  int backlog();

  /** Refuses further messages and gives up the name. Readers go on with those that wait. */
  @Override
  void close();

  /** Completes once the channel is closed and its readers have finished its last message. */
  CompletionStage<Void> drained();
}
