package dev.orrery;

import java.util.function.Consumer;

/**
 * Gives a stream its items from a plain loop, for {@link ServiceContext#writeStream}.
 *
 * @param <T> the items
 */
@FunctionalInterface
public interface StreamWriter<T> {
  /**
   * Returning completes the stream, and throwing fails it.
   *
   * @param out takes one item, and pauses this task until the subscriber has room for it. Once the
   *     subscriber has cancelled it throws a {@link java.util.concurrent.CancellationException},
   *     which is no failure of the service
   */
  void write(Consumer<T> out) throws Exception;
}
