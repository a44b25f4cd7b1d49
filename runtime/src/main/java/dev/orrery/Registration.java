package dev.orrery;

/** A watch, subscription or listener that lasts until it is closed. */
public interface Registration extends AutoCloseable {
  /** Ends it. Any thread may close, any number of times. */
  @Override
  void close();
}
