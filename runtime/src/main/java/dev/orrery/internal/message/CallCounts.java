package dev.orrery.internal.message;

import java.util.concurrent.atomic.LongAdder;

/** How many asks and calls this node has made. For any thread. */
public final class CallCounts {
  final LongAdder started = new LongAdder();
  final LongAdder answered = new LongAdder();
  final LongAdder failed = new LongAdder();

  public long answered() {
    return answered.sum();
  }

  public long failed() {
    return failed.sum();
  }

  public long pending() {
    long ended = answered() + failed();
    return started.sum() - ended;
  }
}
