package dev.orrery.cluster.internal.sampling;

import java.util.concurrent.atomic.LongAdder;

/**
 * The totals of one type of service. For any thread, but one walk at a time.
 *
 * <p>Each mailbox numbers its messages anyway, so the messages of a type are the sum of those
 * numbers over its live services and its stopped ones. The numbers wrap, and so does the sum; the
 * difference between two walks does not.
 */
public final class ServiceType {
  public final String name;
  public final LongAdder failures = new LongAdder();
  public final LongAdder restarts = new LongAdder();
  public final LongAdder busyMillis = new LongAdder();
  public final Histogram calls = new Histogram(Histogram.CALLS);
  public final Histogram waits = new Histogram(Histogram.WAITS);

  private final LongAdder credited = new LongAdder();
  private volatile long services;
  private volatile long messages;

  private int takenInWalk;
  private long servicesInWalk;

  ServiceType(String name) {
    this.name = name;
  }

  /** As of the last walk. */
  public long services() {
    return services;
  }

  /** As of the last walk. */
  public long messages() {
    return messages;
  }

  /** Messages that no walk will find. */
  void credit(int count) {
    credited.add(count);
  }

  /** A service that stops during the walk may be missed until the next, but never counts twice. */
  void beginWalk() {
    takenInWalk = credited.intValue();
    servicesInWalk = 0;
  }

  void walked(int taken) {
    takenInWalk += taken;
    servicesInWalk++;
  }

  void endWalk() {
    long before = messages;
    messages = before + Math.max(0, takenInWalk - (int) before);
    services = servicesInWalk;
  }
}
