package dev.orrery.cluster.internal.arbiter;

import java.util.concurrent.CompletionStage;

/**
 * One record for each cluster, with a linearizable read and compare-and-set. A read must never come
 * from a cache or a replica, and the record must never be rolled back.
 *
 * <p>Any thread may call, and no call blocks. A stage completes on any thread, within a few
 * seconds, and fails with a message that an operator can act on. A write whose stage failed may
 * have been stored, or may yet be.
 */
public interface Arbiter extends AutoCloseable {
  /**
   * The record at one moment.
   *
   * @param version 0 if it was never written, and one more with each write
   * @param text as {@link Charter#toEntry} writes it; empty at version 0
   */
  record Entry(long version, String text) {
    public static final Entry NONE = new Entry(0, "");
  }

  /** The record as it was at some moment after this call began. */
  CompletionStage<Entry> read();

  /**
   * Stores the entry if the stored version is the one just before it.
   *
   * @return the record as it was at some moment after this call began: the entry if it was stored,
   *     and otherwise what stood in its way
   */
  CompletionStage<Entry> compareAndSet(Entry next);

  @Override
  void close();
}
