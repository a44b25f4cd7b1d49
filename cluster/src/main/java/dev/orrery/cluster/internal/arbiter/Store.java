package dev.orrery.cluster.internal.arbiter;

import dev.orrery.cluster.internal.arbiter.Arbiter.Entry;
import java.time.Duration;

/**
 * What holds an {@link Arbiter}'s record, with the same promises, but calls that block and throw
 * {@link ArbiterException}. Several threads may call at once. {@code toString} names it in errors.
 */
interface Store extends AutoCloseable {
  /** Short, so that a call that began in an outage does not outlast the outage by much. */
  Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);

  Duration ANSWER_TIMEOUT = Duration.ofSeconds(4);

  Entry read();

  Entry compareAndSet(Entry next);

  @Override
  void close();
}
