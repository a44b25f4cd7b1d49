package dev.orrery;

import java.util.Iterator;

/**
 * A stream's items for one {@code for} loop, from {@link ServiceContext#readStream}. Only that
 * service's tasks may loop over it.
 *
 * @param <T> the items
 */
public interface StreamReader<T> extends Iterable<T>, AutoCloseable {
  /**
   * Pauses the task for each item, as {@link ServiceContext#await} does and with no timeout. After
   * the last item, it throws what the stream failed with, if it did.
   */
  @Override
  Iterator<T> iterator();

  /** Cancels what is left of the stream, and ends the loop. For any thread. */
  @Override
  void close();
}
